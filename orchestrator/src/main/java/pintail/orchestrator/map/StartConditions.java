package pintail.orchestrator.map;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;

/**
 * The parts of a work's {@link Trigger} that are met, and those that are still pending.
 *
 * @param pending the prerequisites that have not ended yet
 * @param lastRun the work that a schedule last submitted
 * @param scheduleProgress null but for a schedule
 * @param held whether it came from a backup, and no administrator has released it yet
 */
public record StartConditions(
        List<Trigger.Prerequisite> pending,
        @Nullable WorkId lastRun,
        ServiceLink services,
        @JsonProperty("firings") @Nullable ScheduleProgress scheduleProgress,
        boolean held) {
    /** Why restored work and services wait. */
    public static final String HELD = "held since the cluster was restored, until an administrator runs `ducc release`";

    public static final StartConditions OPEN = new StartConditions(List.of(), null, ServiceLink.NONE, null, false);

    public static StartConditions before(Trigger trigger, Instant now) {
        return new StartConditions(
                trigger.after(),
                null,
                ServiceLink.awaiting(trigger.needs()),
                trigger.cron() == null ? null : new ScheduleProgress(now, null),
                false);
    }

    public StartConditions withPending(List<Trigger.Prerequisite> unfinished) {
        return new StartConditions(unfinished, lastRun, services, scheduleProgress, held);
    }

    public StartConditions withLastRun(WorkId run) {
        return new StartConditions(pending, run, services, scheduleProgress, held);
    }

    public StartConditions with(ServiceLink link) {
        return new StartConditions(pending, lastRun, link, scheduleProgress, held);
    }

    public StartConditions with(ScheduleProgress changed) {
        return new StartConditions(pending, lastRun, services, changed, held);
    }

    public StartConditions withHeld(boolean changed) {
        return new StartConditions(pending, lastRun, services, scheduleProgress, changed);
    }
}
