package pintail.orchestrator.map;

import pintail.protocol.job.DriverReport;
import pintail.protocol.work.ItemCounts;

/**
 * What a job's driver last reported, and how its processes have fared.
 *
 * @param reportVersion 0 until the driver has reported
 * @param recentFailures process failures since an item last got its result
 */
public record JobProgress(long reportVersion, ItemCounts counts, long remaining, int failures, int recentFailures) {
    public static final JobProgress NONE = new JobProgress(0, ItemCounts.NONE, 0, 0, 0);

    public JobProgress after(DriverReport report) {
        boolean advanced = report.counts().finished() > counts.finished();
        return new JobProgress(
                report.version(), report.counts(), report.remaining(), failures, advanced ? 0 : recentFailures);
    }

    public JobProgress afterFailure() {
        return new JobProgress(reportVersion, counts, remaining, failures + 1, recentFailures + 1);
    }
}
