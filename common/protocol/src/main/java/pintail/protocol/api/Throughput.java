package pintail.protocol.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's progress over time, oldest first.
 *
 * @param itemsPerSecond lately while it runs, and over its whole run once it has ended; null while unknown
 * @param secondsLeft null unless it runs, and its total and its rate are known
 */
public record Throughput(
        List<Point> points,
        @Nullable Double itemsPerSecond,
        @Nullable Long secondsLeft) {
    /** How many items were done and had failed by then. */
    public record Point(Instant at, long done, long failed) {}
}
