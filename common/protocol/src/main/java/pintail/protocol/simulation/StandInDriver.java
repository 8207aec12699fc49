package pintail.protocol.simulation;

import java.util.List;
import pintail.protocol.ShareId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;

/** A job driver that only counts its items, none of which fails, and makes a driver's reports of them. */
public class StandInDriver {
    private final ShareId id;
    private final long items;
    private long version = 1;

    public StandInDriver(ShareId id, long items) {
        this.id = id;
        this.items = items;
    }

    /** One job process, for the next report. It counts as having just been heard from. */
    public DriverReport.Progress progress(
            int number, boolean initialized, int itemsHeld, long investedMillis, boolean active) {
        return new DriverReport.Progress(number, version, initialized, itemsHeld, investedMillis, null, active);
    }

    /** It ends the job once all items are done. A {@code partial} one lists only the processes with news. */
    public DriverReport nextReport(long done, List<DriverReport.Progress> processes, boolean partial) {
        DriverReport.Outcome outcome = done == items ? new DriverReport.Outcome(Completion.EndOfJob, "") : null;
        ItemCounts counts = new ItemCounts(items, done, 0, 0, 0);
        return new DriverReport(id, version++, counts, items - done, processes, outcome, partial);
    }
}
