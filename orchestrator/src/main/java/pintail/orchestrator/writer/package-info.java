/**
 * The one thread that changes the OR map, and commits each change before it is published. Read {@link MapWriter} first.
 */
package pintail.orchestrator.writer;
