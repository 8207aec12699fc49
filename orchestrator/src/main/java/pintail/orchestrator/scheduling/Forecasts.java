package pintail.orchestrator.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import pintail.orchestrator.map.Ending;
import pintail.orchestrator.map.Gate;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Trigger;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.protocol.api.Wait;
import pintail.protocol.state.Settings;
import pintail.resourcemanager.Feasibility;
import pintail.resourcemanager.Site;

/** Answers why work waits, and what would become of work that is not submitted yet. */
public final class Forecasts {
    private final SchedulingLoop scheduling;
    private final Demands demands;
    private final PublishedMap map;
    private final WorkCatalog catalog;
    private final Site site;
    private final InstantSource clock;

    public Forecasts(
            SchedulingLoop scheduling,
            Demands demands,
            PublishedMap map,
            WorkCatalog catalog,
            Settings settings,
            InstantSource clock) {
        this.scheduling = scheduling;
        this.demands = demands;
        this.map = map;
        this.catalog = catalog;
        this.site = Site.of(settings);
        this.clock = clock;
    }

    /** What would stop it even on an empty cluster. */
    public Optional<Wait> lastingObstacle(Work work) {
        return new Feasibility(map.policy(), site, map.nodes().values(), clock.instant()).obstacle(demands.of(work));
    }

    public CompletableFuture<Wait> why(Work work) {
        Ending ending = work.status().ending();
        if (ending != null) {
            String how = ending.completion() + (ending.reason().isEmpty() ? "" : ", " + ending.reason());
            return CompletableFuture.completedFuture(Wait.of(
                    Wait.Kind.NOTHING,
                    (work.completed() ? "it has ended: " : "its processes are being stopped: ") + how));
        }
        return work.gateWait()
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> scheduling.ask(planner -> planner.why(work.id())));
    }

    public CompletableFuture<Wait> dryRun(Work draft) {
        List<Trigger.Prerequisite> unfinished = draft.status().gate().pending().stream()
                .filter(after -> !catalog.get(after.work()).completed())
                .toList();
        return draft.status().gate().pending().stream()
                .filter(Trigger.Prerequisite::mustSucceed)
                .map(after -> catalog.get(after.work()))
                .filter(work -> !work.active()
                        && !requireNonNull(work.status().ending()).succeeded())
                .findFirst()
                .map(failed -> Wait.never(
                        Wait.Kind.DEPENDENCY, "it would be cancelled, since " + failed.title() + " did not succeed"))
                .or(() -> lastingObstacle(draft))
                .or(() -> draft.with(draft.status().withGate(new Gate(unfinished, null)))
                        .gateWait())
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> scheduling.ask(planner -> planner.dryRun(draft)));
    }
}
