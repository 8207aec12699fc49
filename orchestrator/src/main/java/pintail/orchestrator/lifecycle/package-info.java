/**
 * The state machines of work, processes and nodes, and {@link pintail.orchestrator.lifecycle.Lifecycle}, which the
 * other modules of the head define theirs with. Read that first.
 */
package pintail.orchestrator.lifecycle;
