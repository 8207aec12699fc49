package pintail.protocol.node;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An agent's heartbeat, sent every few seconds and at once when a share starts or ends.
 *
 * @param session new with each start of the agent
 * @param version rises with each report of the session
 * @param synced the last orders applied; null asks for a snapshot
 * @param shares those that changed; a full report has all that the agent has a record of
 * @param protocol 0 from an agent of 0.1.0
 */
public record NodeReport(
        UUID session,
        long version,
        @Nullable Synced synced,
        Inventory inventory,
        List<ShareStatus> shares,
        int protocol) {
    /** Rises when an older agent would run new work wrongly, as 0.1.0's would start a JVM in a share with no room for one. */
    public static final int PROTOCOL = 2;

    public static NodeReport of(
            UUID session, long version, @Nullable Synced synced, Inventory inventory, List<ShareStatus> shares) {
        return new NodeReport(session, version, synced, inventory, shares, PROTOCOL);
    }

    public record Synced(long epoch, long sequence) {}
}
