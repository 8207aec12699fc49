package pintail.protocol.simulation;

import org.jspecify.annotations.Nullable;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;

/** A share of a {@link StandInNode}: only a record, with no process behind it. */
public class StandInShare {
    private static final long PID = 4711;

    public final ShareId id;
    private ShareStatus status;

    public StandInShare(ShareId id) {
        this.id = id;
        status = new ShareStatus(id, null, null, ShareStatus.Usage.NONE, null);
    }

    public void start(@Nullable String logDirectory, ShareStatus.Usage usage) {
        status = new ShareStatus(id, PID, logDirectory, usage, null);
    }

    /** An end is final, so this answers false if the share has ended before. */
    public boolean end(ShareStatus.Cause cause, @Nullable Integer exitCode, String detail) {
        if (status.end() != null) {
            return false;
        }
        ShareStatus.End end = new ShareStatus.End(cause, exitCode, detail);
        status = new ShareStatus(id, status.pid(), status.logDirectory(), status.usage(), end);
        return true;
    }

    ShareStatus status() {
        return status;
    }
}
