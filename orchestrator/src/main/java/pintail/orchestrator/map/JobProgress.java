package pintail.orchestrator.map;

import pintail.protocol.job.DriverReport;
import pintail.protocol.work.ItemCounts;

/**
 * A job's item counts, as its driver last reported them.
 *
 * @param driver the number of its live driver, or 0
 * @param reportVersion 0 until that driver has reported
 */
public record JobProgress(int driver, long reportVersion, ItemCounts counts, long remaining) {
    public static final JobProgress NONE = new JobProgress(0, 0, ItemCounts.NONE, 0);

    /** A new driver takes a moment to learn the total again, and the job must not shrink meanwhile. */
    public JobProgress after(DriverReport report) {
        boolean catchingUp = report.counts().total() == null && counts.total() != null && report.outcome() == null;
        return catchingUp
                ? new JobProgress(driver, report.version(), counts, remaining)
                : new JobProgress(driver, report.version(), report.counts(), report.remaining());
    }

    public boolean driverHasReported() {
        return reportVersion > 0;
    }

    public JobProgress withDriver(int number) {
        return new JobProgress(number, 0, counts, remaining);
    }
}
