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
 */
public record NodeReport(
        UUID session, long version, @Nullable Synced synced, Inventory inventory, List<ShareStatus> shares) {

    public record Synced(long epoch, long sequence) {}
}
