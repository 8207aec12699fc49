package pintail.transport.broker;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import pintail.protocol.WorkId;
import pintail.protocol.units.Sizes;

/**
 * Limits what each work's processes send to the head to 250 messages or 4M a second, with bursts of a second's worth.
 */
final class ReportRates {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long MESSAGES_PER_SECOND = 250;
    private static final long BYTES_PER_SECOND = 4 * Sizes.MIB;

    /**
     * When each work will have waited out what it has sent. Only those for which that is still to come need be here.
     */
    private final Map<WorkId, Long> clearAt = new HashMap<>();

    private long sweptAt = System.nanoTime();

    synchronized boolean admit(WorkId work, long bytes) {
        long now = System.nanoTime();
        if (now - sweptAt > SECOND) {
            clearAt.values().removeIf(time -> time - now < 0);
            sweptAt = now;
        }
        long owed = Math.max(0, clearAt.getOrDefault(work, now) - now);
        if (owed > SECOND) {
            return false;
        }
        clearAt.put(work, now + owed + Math.max(SECOND / MESSAGES_PER_SECOND, SECOND * bytes / BYTES_PER_SECOND));
        return true;
    }
}
