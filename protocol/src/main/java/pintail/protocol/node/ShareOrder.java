package pintail.protocol.node;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.protocol.ShareId;

/**
 * What the head wants of one share: that it runs, or once {@code stop} is set, that it ends.
 *
 * @param started whether the head knows that it has run, so that an agent with no record of it must not start it again
 */
public record ShareOrder(
        ShareId id, Launch launch, @Nullable Stop stop, boolean started) {
    /** Whatever is left of the share after {@code grace} is killed. A later order may shorten the grace. */
    public record Stop(Manner manner, Duration grace) {}

    public enum Manner {
        /** SIGTERM to the share's first process alone, so that a job process can finish the items it has begun. */
        DRAIN,
        /** SIGTERM to the first process, then to all the others. */
        TERMINATE
    }
}
