package pintail.protocol.simulation;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * A virtual clock with a queue of events. It leaps from one event to the next, and events of the same moment keep their
 * order.
 */
public class Timeline implements InstantSource {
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

    public void after(long delayMillis, Runnable action) {
        events.add(new Event(now + delayMillis, scheduled++, action));
    }

    public void runNextEvent() {
        Event event = events.remove();
        now = event.at();
        event.action().run();
    }

    /** Runs all that happens at the next moment, or answers false if nothing is left to happen. */
    public boolean runNextMoment() {
        if (events.isEmpty()) {
            return false;
        }
        do {
            runNextEvent();
        } while (!events.isEmpty() && events.element().at() == now);
        return true;
    }
}
