/**
 * The orchestrator, which owns the OR map: the record of all work, processes and nodes. {@link Orchestrator} connects
 * its parts. A request goes through {@code controller}, {@code admission} and {@code writer} to {@code supervisor}, and
 * {@code publication} then tells the agents.
 */
package pintail.orchestrator;
