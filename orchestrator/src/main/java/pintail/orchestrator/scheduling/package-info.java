/**
 * Runs the resource manager's scheduler on a thread of its own, and explains why work waits. Read
 * {@link SchedulingLoop} first.
 */
package pintail.orchestrator.scheduling;
