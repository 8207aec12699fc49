package pintail.orchestrator.map;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;

/**
 * What work asks of the scheduler.
 *
 * @param each the resources of one process, Pintail's overhead included
 */
public record Terms(
        Resources each,
        Standing standing,
        Processes processes,
        @Nullable Duration timeLimit) {

    public record Standing(String schedulingClass, PoolPath pool, int priority) {}

    public record Processes(int least, int most) {
        public static final int UNLIMITED = Integer.MAX_VALUE;
        public static final Processes ONE = new Processes(1, 1);
    }
}
