package pintail.head.access;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The real time, which a test can put forward or hold still. */
final class SteeredClock implements InstantSource {
    private Duration skipped = Duration.ZERO;
    private @Nullable Instant held;

    @Override
    public synchronized Instant instant() {
        return (held == null ? Instant.now() : held).plus(skipped).truncatedTo(ChronoUnit.MILLIS);
    }

    synchronized void skip(Duration time) {
        skipped = skipped.plus(time);
    }

    synchronized void hold() {
        held = Instant.now();
    }

    synchronized void release() {
        held = null;
    }
}
