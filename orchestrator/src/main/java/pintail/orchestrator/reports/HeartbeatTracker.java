package pintail.orchestrator.reports;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Tracks the time since each of many senders was last heard from. Time is counted in ticks that really ran, so a head
 * that was paused, restarted or cut off from its broker gives everyone their full time to be heard.
 */
public final class HeartbeatTracker<K> {
    public static final Duration TICK = Duration.ofSeconds(1);

    private final Map<K, Long> ticks = new ConcurrentHashMap<>();

    void heardFrom(K party) {
        ticks.remove(party);
    }

    Duration tick(K party) {
        return tick(party, 1);
    }

    Duration tick(K party, long times) {
        return TICK.multipliedBy(ticks.merge(party, times, Long::sum));
    }

    Duration of(K party) {
        return TICK.multipliedBy(ticks.getOrDefault(party, 0L));
    }

    void forgetUnless(Predicate<K> watched) {
        ticks.keySet().removeIf(watched.negate());
    }
}
