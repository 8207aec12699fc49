package pintail.orchestrator.reports;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.ReportQueue;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.supervisor.StateAccounting;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.units.Durations;
import pintail.protocol.work.Completion;

/** Cancels work that was submitted with {@code cancel_unwatched} once its owner stops polling it. */
public final class ClientWatchdog {
    private final HeartbeatTracker<WorkId> heartbeats = new HeartbeatTracker<>();
    private final PublishedMap published;
    private final ReportQueue writer;
    private final StateAccounting accounting;

    public ClientWatchdog(PublishedMap published, ReportQueue writer, StateAccounting accounting) {
        this.published = published;
        this.writer = writer;
        this.accounting = accounting;
    }

    public void notePolled(UserName user, Work work) {
        if (user.equals(work.user())) {
            heartbeats.heardFrom(work.id());
        }
    }

    /** A request that waits shows nothing of whether its sender lives, so it is answered in time to be repeated. */
    public static Duration maxWait(Work work, Duration asked) {
        Duration limit = work.spec().scheduling().unwatchedLimit();
        return limit == null ? asked : Collections.min(List.of(asked, limit.dividedBy(3)));
    }

    /** Call it every {@link HeartbeatTracker#TICK}. */
    public void tick() {
        heartbeats.forgetUnless(id -> published.find(id).filter(Work::active).isPresent());
        for (Work work : published.works().values()) {
            Duration limit = work.spec().scheduling().unwatchedLimit();
            if (limit != null && work.active() && heartbeats.tick(work.id()).compareTo(limit) > 0) {
                WorkOutcome outcome = WorkOutcome.of(
                        Completion.CanceledBySystem, "its owner has not watched it for " + Durations.format(limit));
                writer.offer(map -> map.find(work.id())
                        .filter(Work::active)
                        .ifPresent(unwatched -> accounting.end(map, work.id(), outcome)));
            }
        }
    }
}
