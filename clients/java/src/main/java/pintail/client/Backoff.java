package pintail.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Waits that double, up to a limit. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private Duration next;

    public Backoff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
        this.next = first;
    }

    public Duration next() {
        Duration wait = next;
        next = Collections.min(List.of(wait.multipliedBy(2), longest));
        return wait;
    }

    public void reset() {
        next = first;
    }
}
