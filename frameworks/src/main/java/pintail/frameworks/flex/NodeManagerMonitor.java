package pintail.frameworks.flex;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.ShareId;
import pintail.protocol.flex.FlexView;
import pintail.protocol.units.Backoff;

/** Watches the tasks that have been launched, and sends those that end or go missing back to pending. */
final class NodeManagerMonitor {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration MAX_PAUSE = Duration.ofMinutes(1);

    /** A run that lasts this long ends a streak of failures. */
    private static final Duration STABLE_RUN = Duration.ofMinutes(5);

    /** It may have an archive to fetch. */
    private static final Duration STAGING_LIMIT = Duration.ofMinutes(10);

    private static final Duration ABSENCE_LIMIT = Duration.ofMinutes(1);

    private final Map<ShareId, Instant> absentSince = new HashMap<>();

    /** The ports of NodeManagers that have ended, while YARN may still count on them. */
    private final Set<Integer> departed = new HashSet<>();

    private final FrameworkContext context;
    private final NodeManagerTasks tasks;

    NodeManagerMonitor(FrameworkContext context, NodeManagerTasks tasks) {
        this.context = context;
        this.tasks = tasks;
    }

    void clear() {
        absentSince.clear();
        departed.clear();
    }

    Set<Integer> departedPorts() {
        return Set.copyOf(departed);
    }

    /** Brings each task that has been launched into line with its share, its node and what YARN says. */
    void review(@Nullable YarnReport report) {
        for (FlexTask task : tasks.tasks()) {
            FlexTask.Run run = task.run();
            WorkProcess share = tasks.shareOf(task).orElse(null);
            if (run != null && (share == null || !share.live())) {
                ended(task, run, share);
            } else if (run != null && share != null && share.wanted()) {
                watch(task, run, share, report);
            }
        }
    }

    private void ended(FlexTask task, FlexTask.Run run, @Nullable WorkProcess share) {
        absentSince.remove(run.share());
        if (!task.kind().helper()) {
            departed.add(run.port());
        }
        if (task.killable()) {
            tasks.forget(task);
        } else if (share == null || share.deallocation() != null) {
            tasks.put(task.shareEnded(new FlexTask.LastFailure(
                    "share " + run.share() + " was stopped", share == null ? "" : share.reason(), 0, context.now())));
        } else {
            boolean sound = task.state() == FlexView.State.ACTIVE
                    && share.span().granted().plus(STABLE_RUN).isBefore(context.now());
            int streak = sound ? 1 : task.lastFailure().streak() + 1;
            Duration pause = streak == 1 ? Duration.ZERO : Backoff.after(streak - 2, FIRST_PAUSE, MAX_PAUSE);
            tasks.put(task.shareEnded(new FlexTask.LastFailure(
                    "share " + run.share() + " ended" + (streak > 1 ? ", the last of " + streak + " in a row" : ""),
                    share.reason(),
                    streak,
                    context.now().plus(pause))));
        }
    }

    private void watch(FlexTask task, FlexTask.Run run, WorkProcess share, @Nullable YarnReport report) {
        Optional<YarnReport.Node> seen = NodeManagerTasks.seen(task, report);
        boolean staging = task.state() == FlexView.State.STAGING;
        if (staging && (task.kind().helper() ? share.observed().pid() != null : seen.isPresent())) {
            tasks.put(task.cameUp());
        }
        // A NodeManager on a drained node gets no more containers, and stays for those that it has.
        boolean idle = task.kind().helper()
                || staging
                || seen.filter(node -> node.containers() == 0 && node.total().equals(YarnResources.NONE))
                        .isPresent();
        if (report != null && !report.endpoints().serves(run.endpoints())) {
            context.release(share.id(), "the ResourceManager has moved");
        } else if (idle && tasks.drained(share)) {
            context.release(share.id(), "its node is drained");
        } else if (task.kind().helper() || report == null || seen.isPresent()) {
            absentSince.remove(share.id());
        } else if (absentSince
                .computeIfAbsent(share.id(), first -> context.now())
                .plus(staging ? STAGING_LIMIT : ABSENCE_LIMIT)
                .isBefore(context.now())) {
            context.release(share.id(), "the ResourceManager does not hear from it");
        }
    }

    /** Has YARN give up the containers of NodeManagers that have ended, which it would otherwise wait a minute for. */
    List<Resize> resizesOfEnded(YarnReport report) {
        departed.retainAll(report.nodes().keySet());
        return departed.stream()
                .map(port -> requireNonNull(report.nodes().get(port)))
                .filter(node -> !node.total().equals(YarnResources.NONE))
                .map(node -> new Resize(node.id(), YarnResources.NONE, Duration.ZERO))
                .toList();
    }
}
