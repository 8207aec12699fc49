package pintail.transport;

import java.util.HashMap;
import java.util.Map;
import pintail.protocol.units.Sizes;

/**
 * Bounds the bytes that each sender has waiting in one or more {@link FairQueue}s. None may hold more than it leaves
 * free, so the last of several greedy ones leaves some for the rest.
 */
public final class MemoryBudget {
    /** Each may hold this much whatever the others do. */
    private static final long GUARANTEED_BYTES = 64 * Sizes.KIB;

    private final long totalBytes;
    private final long bytesEach;
    private final Map<Object, Long> held = new HashMap<>();
    private long used;

    public MemoryBudget(long totalBytes, long bytesEach) {
        this.totalBytes = totalBytes;
        this.bytesEach = bytesEach;
    }

    synchronized boolean tryTake(Object sender, long bytes) {
        long limit = Math.max(GUARANTEED_BYTES, Math.min(bytesEach, totalBytes - used - bytes));
        if (held.getOrDefault(sender, 0L) + bytes > limit) {
            return false;
        }
        used += bytes;
        held.merge(sender, bytes, Long::sum);
        return true;
    }

    synchronized void release(Object sender, long bytes) {
        used -= bytes;
        held.computeIfPresent(sender, (same, before) -> before == bytes ? null : before - bytes);
    }
}
