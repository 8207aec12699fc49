package pintail.orchestrator.maintenance;

import java.time.InstantSource;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import pintail.orchestrator.map.Cron;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.Work;
import pintail.protocol.WorkId;

/** Keeps Quartz in step with the schedules in the OR map, which is where they outlive a restart. For one thread. */
public final class Schedules {
    private final Set<WorkId> known = new HashSet<>();
    private final Maintenance quartz;
    private final InstantSource clock;
    private final Consumer<WorkId> run;

    public Schedules(Maintenance quartz, InstantSource clock, Consumer<WorkId> run) {
        this.clock = clock;
        this.quartz = quartz;
        this.run = run;
    }

    public void take(Delta delta) {
        for (Work work : delta.works()) {
            Cron cron = work.spec().trigger().cron();
            if (cron != null && work.active() && known.add(work.id())) {
                // Quartz refuses a schedule whose last time has passed.
                cron.nextAfter(clock.instant())
                        .ifPresent(next -> quartz.at(cron, work.title(), () -> run.accept(work.id())));
            } else if (cron != null && !work.active() && known.remove(work.id())) {
                quartz.cancel(work.title());
            }
        }
    }
}
