package pintail.protocol.work;

import org.jspecify.annotations.Nullable;

/**
 * A job's progress.
 *
 * @param total null until the source has been read to its end
 * @param retried runs that were repeated because an item failed or its process died
 * @param preempted runs that were repeated at no cost to the item
 */
public record ItemCounts(@Nullable Long total, long done, long failed, long retried, long preempted) {
    public static final ItemCounts NONE = new ItemCounts(null, 0, 0, 0, 0);

    public long finished() {
        return done + failed;
    }
}
