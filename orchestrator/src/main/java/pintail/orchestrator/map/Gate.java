package pintail.orchestrator.map;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;

/**
 * How far work has come towards its {@link Trigger}.
 *
 * @param pending the prerequisites that have not ended yet
 * @param lastRun the work that a schedule last submitted
 * @param firings null but for a schedule
 * @param held whether it came from a backup, and no administrator has released it yet
 */
public record Gate(
        List<Trigger.Prerequisite> pending,
        @Nullable WorkId lastRun,
        ServiceLink services,
        @Nullable Firings firings,
        boolean held) {
    /** Why restored work and services wait. */
    public static final String HELD = "held since the cluster was restored, until an administrator runs `ducc release`";

    public static final Gate OPEN = new Gate(List.of(), null, ServiceLink.NONE, null, false);

    /** Work that was stored before there were services has no such field. */
    public Gate {
        services = requireNonNullElse(services, ServiceLink.NONE);
    }

    public static Gate before(Trigger trigger, Instant now) {
        return new Gate(
                trigger.after(),
                null,
                ServiceLink.awaiting(trigger.needs()),
                trigger.cron() == null ? null : new Firings(now, null),
                false);
    }

    public Gate withPending(List<Trigger.Prerequisite> unfinished) {
        return new Gate(unfinished, lastRun, services, firings, held);
    }

    public Gate withLastRun(WorkId run) {
        return new Gate(pending, run, services, firings, held);
    }

    public Gate with(ServiceLink link) {
        return new Gate(pending, lastRun, link, firings, held);
    }

    public Gate with(Firings changed) {
        return new Gate(pending, lastRun, services, changed, held);
    }

    public Gate withHeld(boolean changed) {
        return new Gate(pending, lastRun, services, firings, changed);
    }
}
