package pintail.resourcemanager.round;

import org.jspecify.annotations.Nullable;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;

/**
 * A work's claim, in the next round, to room that is being cleared for it.
 *
 * @param awaited the share that holds the room until its items end, or null if the room comes free by itself
 */
public record Promise(WorkId work, @Nullable ShareId awaited) {}
