/**
 * The head's process, which wires the store, the broker, the orchestrator and the web server together. Start with
 * {@link pintail.head.Head}.
 */
package pintail.head;
