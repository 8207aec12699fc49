package pintail.agent.share;

import org.jspecify.annotations.Nullable;
import pintail.agent.enforce.Site;
import pintail.agent.launch.Scratch;
import pintail.agent.launch.ShareLog;
import pintail.protocol.ShareId;
import pintail.protocol.Texts;
import pintail.protocol.node.ShareStatus;
import pintail.transport.process.ProcessId;

/**
 * What the agent keeps on disk about a share, from before its launch until the head removes it. It holds no secret.
 *
 * @param placement null if nothing was ever started
 * @param verdict why the agent is ending the share, written before the first signal
 * @param survivors whether its end was reported though SIGKILL had not emptied it, and still has not
 */
record ShareRecord(
        ShareStatus status, @Nullable Placement placement, ShareStatus.@Nullable End verdict, boolean survivors) {
    record Placement(
            ProcessId supervisor,
            Site site,
            long memoryLimit,
            boolean attached,
            @Nullable Scratch scratch,
            @Nullable ShareLog log) {
        Placement withMemoryLimit(long bytes) {
            return new Placement(supervisor, site, bytes, attached, scratch, log);
        }
    }

    static ShareRecord launched(ShareId id, Placement placement) {
        return new ShareRecord(blank(id), placement, null, false);
    }

    static ShareRecord neverStarted(ShareId id, ShareStatus.Cause cause, String detail) {
        ShareStatus.End end = new ShareStatus.End(cause, null, Texts.oneLine(detail));
        return new ShareRecord(new ShareStatus(id, null, null, ShareStatus.Usage.NONE, end), null, null, false);
    }

    /** For a share of which only the site is left. Watching it kills whatever is there. */
    static ShareRecord orphaned(ShareId id, Site site, String detail) {
        return new ShareRecord(
                blank(id),
                new Placement(ProcessId.UNKNOWN, site, Long.MAX_VALUE, false, null, null),
                new ShareStatus.End(ShareStatus.Cause.LOST, null, detail),
                false);
    }

    static ShareStatus blank(ShareId id) {
        return new ShareStatus(id, null, null, ShareStatus.Usage.NONE, null);
    }
}
