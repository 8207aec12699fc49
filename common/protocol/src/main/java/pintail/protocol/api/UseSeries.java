package pintail.protocol.api;

import java.time.Instant;
import java.util.List;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;

/**
 * How much of a pool was in use over time, oldest first. Each point is the mean of the step that starts at its time.
 */
public record UseSeries(PoolPath pool, long stepSeconds, List<Point> points) {
    /** {@code quota} and {@code guarantee} are those in force then; the root's are the cluster's size. */
    public record Point(Instant at, Resources use, Quota quota, Quota guarantee) {}
}
