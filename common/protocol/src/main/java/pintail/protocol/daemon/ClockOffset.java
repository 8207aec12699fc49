package pintail.protocol.daemon;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;

/** How far another clock is ahead of ours, give or take {@code uncertaintyMillis}. */
public record ClockOffset(
        long millis, @JsonProperty("doubt_millis") long uncertaintyMillis) {
    /** The other clock was read at some moment of the round trip that began at {@code asked}. */
    public static ClockOffset of(Instant asked, Duration roundTrip, Instant reading) {
        Duration half = roundTrip.dividedBy(2);
        return new ClockOffset(Duration.between(asked.plus(half), reading).toMillis(), half.toMillis() + 1);
    }

    /** The least by which the clocks are sure to differ. */
    public Duration atLeast() {
        return Duration.ofMillis(Math.max(0, Math.abs(millis) - uncertaintyMillis));
    }
}
