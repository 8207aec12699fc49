package pintail.orchestrator.maintenance;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.ReportQueue;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.supervisor.StateAccounting;
import pintail.protocol.WorkId;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Durations;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkState;

/**
 * Cancels work that is over its time limit, and prunes completed work from the published map. It searches the published
 * map, so the writer only sees the work that is due.
 */
public final class Deadlines {
    private final PublishedMap published;
    private final ReportQueue writer;
    private final StateAccounting accounting;
    private final InstantSource clock;
    private final Duration retention;

    public Deadlines(
            PublishedMap published,
            ReportQueue writer,
            StateAccounting accounting,
            InstantSource clock,
            Settings settings) {
        this.published = published;
        this.writer = writer;
        this.accounting = accounting;
        this.clock = clock;
        this.retention = settings.duration(Setting.PUBLICATION_RETENTION);
    }

    public void enforceTimeLimits() {
        for (Work work : published.works().values()) {
            if (isOverTimeLimit(work)) {
                writer.offer(map -> map.find(work.id())
                        .filter(this::isOverTimeLimit)
                        .ifPresent(overdue -> {
                            String limit = Durations.format(
                                    requireNonNull(overdue.spec().scheduling().timeLimit()));
                            accounting.end(
                                    map,
                                    overdue.id(),
                                    WorkOutcome.of(Completion.CanceledBySystem, "over its time limit of " + limit));
                        }));
            }
        }
    }

    private boolean isOverTimeLimit(Work work) {
        Duration limit = work.spec().scheduling().timeLimit();
        return work.active() && limit != null && hasBeenFor(work, WorkState.Assigned, limit);
    }

    public void prunePublication() {
        List<WorkId> old = published.works().values().stream()
                .filter(work -> hasBeenFor(work, WorkState.Completed, retention))
                .map(Work::id)
                .toList();
        if (!old.isEmpty()) {
            writer.offer(map -> old.forEach(map::prune));
        }
    }

    private boolean hasBeenFor(Work work, WorkState state, Duration time) {
        return work.status()
                .reached(state)
                .filter(since -> !since.plus(time).isAfter(clock.instant()))
                .isPresent();
    }
}
