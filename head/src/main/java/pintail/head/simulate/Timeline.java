package pintail.head.simulate;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Virtual time: it leaps from one event to the next. Events of the same moment keep their order. */
final class Timeline implements InstantSource {
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now;
    private long scheduled;

    private record Event(long at, long order, Runnable action) {}

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    @Override
    public long millis() {
        return now;
    }

    void after(long delayMillis, Runnable action) {
        events.add(new Event(now + delayMillis, scheduled++, action));
    }

    /** Runs all that happens at the next moment, or answers false if nothing is left to happen. */
    boolean step() {
        if (events.isEmpty()) {
            return false;
        }
        now = events.element().at();
        while (!events.isEmpty() && events.element().at() == now) {
            events.remove().action().run();
        }
        return true;
    }
}
