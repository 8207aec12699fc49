package pintail.resourcemanager.round;

import java.util.List;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;

/**
 * A work's claim, in the next round, to room that is being cleared for it.
 *
 * @param awaited the shares that hold the room until their items end
 */
public record Promise(WorkId work, List<ShareId> awaited) {}
