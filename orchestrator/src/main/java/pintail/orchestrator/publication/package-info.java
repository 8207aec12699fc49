/**
 * Turns the published map into orders for agents, messages for drivers and views for the REST API, and changes nothing
 * in it. Read {@link AgentPublisher} and {@link Views} first.
 */
package pintail.orchestrator.publication;
