package pintail.protocol.service;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;

/**
 * A sidecar's report to the head of its instance's whole state. It is sent after each check, and at least every two
 * seconds.
 *
 * @param pid of the service's own program; null if it is ping-only or could not start
 * @param launchFailure why the program could not start; the sidecar then waits to be stopped
 * @param lockedOut whether the program has yet to start, since an earlier instance holds its lock
 */
public record InstanceReport(
        @Nullable HostPort address,
        @Nullable Long pid,
        Checks checks,
        @Nullable String launchFailure,
        boolean lockedOut) {

    /**
     * All the checks that have ended.
     *
     * @param streak how many of the latest have failed in a row
     * @param note one line on the latest: why it failed, or what it said
     * @param ask what the latest asked for
     */
    public record Checks(
            long count,
            long failed,
            int streak,
            String note,
            @Nullable Ask ask,
            @Nullable Advice advice) {

        public static final Checks NONE = new Checks(0, 0, 0, "", null, null);
    }

    /** A number of instances, or if {@code relative} that many more or fewer. */
    public record Ask(int instances, boolean relative) {}

    /** What a pinger says of its service. A null is no opinion. */
    public record Advice(
            @Nullable Boolean autostart, @Nullable Instant lastUse, boolean excessiveFailures) {}
}
