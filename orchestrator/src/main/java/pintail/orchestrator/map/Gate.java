package pintail.orchestrator.map;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;

/**
 * How far work has come towards its {@link Trigger}.
 *
 * @param pending the prerequisites that have not ended yet
 * @param lastRun the work that a schedule last submitted
 */
public record Gate(
        List<Trigger.Prerequisite> pending, @Nullable WorkId lastRun) {
    public static final Gate OPEN = new Gate(List.of(), null);
}
