/**
 * Periodic tasks: cron schedules, time limits, and the pruning of history and of broker queues. Each stands alone, and
 * {@link Deadlines} is the simplest.
 */
package pintail.orchestrator.maintenance;
