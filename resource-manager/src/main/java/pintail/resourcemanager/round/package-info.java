/**
 * The scheduling algorithm: fair shares, placement, preemption and backfill. Start with {@code SchedulingRound}, which
 * runs on the indexes of {@link pintail.resourcemanager.round.SchedulerState}.
 */
package pintail.resourcemanager.round;
