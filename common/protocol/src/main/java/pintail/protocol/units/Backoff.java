package pintail.protocol.units;

import java.time.Duration;

/** Exponential back-off: waits that double, up to a limit. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private Duration next;

    public Backoff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
        this.next = first;
    }

    /** The wait after {@code earlier} others, for a caller that keeps its own count. */
    public static Duration after(int earlier, Duration first, Duration longest) {
        Duration wait = first;
        for (int i = 0; i < earlier && wait.compareTo(longest) < 0; i++) {
            wait = wait.multipliedBy(2);
        }
        return wait.compareTo(longest) < 0 ? wait : longest;
    }

    /** What {@link #next} will return. */
    public Duration peek() {
        return next;
    }

    public Duration next() {
        Duration wait = next;
        next = after(1, wait, longest);
        return wait;
    }

    public void reset() {
        next = first;
    }
}
