package pintail.servicesmanager.registry;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Backoff;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Durations;

/**
 * The recent failures of a service's instances, and the back-off that they cause.
 *
 * @param recent those within its window
 * @param initializations how many in a row never passed a check
 * @param notBefore the end of the back-off
 */
public record InstanceFailures(
        List<Instant> recent,
        int initializations,
        Instant notBefore,
        @Nullable ServiceReason last) {
    public static final InstanceFailures NONE = new InstanceFailures(List.of(), 0, Instant.EPOCH, null);

    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(500);
    private static final Duration MAX_BACK_OFF = Duration.ofMinutes(1);

    /** The first within the window is made good at once. */
    public InstanceFailures plus(ServiceReason cause, boolean initializing, Instant now, Duration window) {
        List<Instant> within = Stream.concat(
                        recent.stream().filter(at -> at.plus(window).isAfter(now)), Stream.of(now))
                .toList();
        int streak = initializing ? initializations + 1 : initializations;
        int earlier = Math.max(within.size(), streak) - 1;
        Duration backOff = earlier == 0 ? Duration.ZERO : Backoff.after(earlier - 1, FIRST_BACK_OFF, MAX_BACK_OFF);
        return new InstanceFailures(within, streak, now.plus(backOff), cause);
    }

    public InstanceFailures afterInitialization() {
        return new InstanceFailures(recent, 0, notBefore, last);
    }

    /** Which limit they have reached, if any. */
    public Optional<String> reached(ScalingPolicy.Limits limits) {
        if (initializations >= limits.initializationFailures()) {
            return Optional.of(Counts.of(initializations, "instance") + (initializations > 1 ? " in a row" : "")
                    + " failed to initialize, which is its limit");
        }
        return recent.size() >= limits.failures()
                ? Optional.of(Counts.of(recent.size(), "instance") + " failed within "
                        + Durations.format(limits.window()) + ", which is its limit")
                : Optional.empty();
    }
}
