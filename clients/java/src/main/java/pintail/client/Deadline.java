package pintail.client;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** A moment on the monotonic clock after which a caller stops waiting. */
public record Deadline(long nanoTime) {
    private static final Duration POLL = Duration.ofMillis(50);

    public static Deadline after(Duration wait) {
        return new Deadline(System.nanoTime() + wait.toNanos());
    }

    public static Deadline never() {
        return after(Duration.ofDays(36_500));
    }

    public boolean passed() {
        return System.nanoTime() - nanoTime >= 0;
    }

    public boolean passesWithin(Duration wait) {
        return wait.toNanos() >= nanoTime - System.nanoTime();
    }

    /** The shorter of {@code wait} and the time that is left. */
    public Duration cap(Duration wait) {
        return Duration.ofNanos(Math.max(0, Math.min(wait.toNanos(), nanoTime - System.nanoTime())));
    }

    /** Whether the condition came true in time. */
    public boolean await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (passed()) {
                return false;
            }
            pause(cap(POLL));
        }
        return true;
    }

    public static void pause(Duration wait) {
        try {
            Thread.sleep(wait.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
