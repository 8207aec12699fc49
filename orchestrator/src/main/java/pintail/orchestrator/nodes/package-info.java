/**
 * Administers nodes, and asks their agents for diagnostics and for users' files. Read {@link NodeController} and
 * {@link AgentRequests} first.
 */
package pintail.orchestrator.nodes;
