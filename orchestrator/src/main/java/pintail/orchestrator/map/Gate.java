package pintail.orchestrator.map;

import static java.util.Objects.requireNonNullElse;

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
        List<Trigger.Prerequisite> pending, @Nullable WorkId lastRun, ServiceLink services) {
    public static final Gate OPEN = new Gate(List.of(), null, ServiceLink.NONE);

    /** Work that was stored before there were services has no such field. */
    public Gate {
        services = requireNonNullElse(services, ServiceLink.NONE);
    }

    public static Gate before(Trigger trigger) {
        return new Gate(trigger.after(), null, ServiceLink.awaiting(trigger.needs()));
    }

    public Gate withPending(List<Trigger.Prerequisite> unfinished) {
        return new Gate(unfinished, lastRun, services);
    }

    public Gate withLastRun(WorkId run) {
        return new Gate(pending, run, services);
    }

    public Gate with(ServiceLink link) {
        return new Gate(pending, lastRun, link);
    }
}
