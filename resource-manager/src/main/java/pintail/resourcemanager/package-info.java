/**
 * The scheduler, which is pure: it has no I/O and no clock. {@link pintail.resourcemanager.Scheduler} takes a view of
 * the cluster and returns a plan.
 */
package pintail.resourcemanager;
