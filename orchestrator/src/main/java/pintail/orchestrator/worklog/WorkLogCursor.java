package pintail.orchestrator.worklog;

import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pintail.orchestrator.map.InstanceWorkload;
import pintail.orchestrator.map.Task;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.map.WorkStatus;
import pintail.protocol.NodeName;
import pintail.protocol.files.LogNotes;
import pintail.protocol.files.SavedEnvironment;
import pintail.protocol.work.WorkFolder;
import pintail.protocol.work.WorkState;

/** One work, and what its {@code ducc.log} has yet to be told. */
final class WorkLogCursor {
    /** Bounds what is held for a long job whose folder cannot be written. */
    private static final int MAX_HELD = 20_000;

    private static final int MAX_PASSAGE_LENGTH = 500;

    private final Map<WorkState, String> waited = new EnumMap<>(WorkState.class);
    private final Set<Integer> liveProcesses = new HashSet<>();
    /** The ones that ran it, which are sure to see its folder. */
    private final Set<NodeName> nodes = new LinkedHashSet<>();

    private final Set<WorkLogFormat.Event> untold = new LinkedHashSet<>();
    private Work work;
    private boolean anyShare;
    private int stepsTaken;
    private int failures;
    private boolean environmentSaved;

    WorkLogCursor(Work work) {
        this.work = work;
    }

    Work work() {
        return work;
    }

    Set<NodeName> nodes() {
        return nodes;
    }

    void take(Work latest) {
        if (latest.hasUnsavedEnvironment() && !work.hasUnsavedEnvironment()) {
            // The map was loaded again before the release was durable, and only another save releases it again.
            environmentSaved = false;
        }
        work = latest;
        if (!latest.status().waiting().isEmpty() && latest.state().compareTo(WorkState.Assigned) < 0) {
            waited.put(latest.state(), latest.status().waiting());
        }
    }

    void take(WorkProcess process) {
        if (process.offer()) {
            return;
        }
        anyShare = true;
        if (process.observed().pid() != null) {
            nodes.add(process.node());
        }
        if (liveProcesses.add(process.id().number())) {
            hold(WorkLogFormat.granted(process));
        }
        Instant ended = process.span().ended();
        if (ended != null) {
            liveProcesses.remove(process.id().number());
            hold(WorkLogFormat.ended(process, ended));
        }
    }

    private void hold(WorkLogFormat.Event event) {
        if (untold.add(event) && untold.size() > MAX_HELD) {
            untold.remove(untold.iterator().next());
        }
    }

    /** Until work ends, its folder is left for its first process to claim, unless it never has one. */
    boolean hasNews() {
        boolean hasPlace = work.folder().isPresent()
                || work.completed()
                || (!work.workload().managed() && anyShare);
        return hasPlace
                && (!untold.isEmpty() || stepsTaken < work.status().steps().size() || owesEnvironment());
    }

    boolean owesEnvironment() {
        return !environmentSaved && work.hasUnsavedEnvironment();
    }

    /** Whether nothing more is to come. */
    boolean finished() {
        return work.completed() && work.folder().isPresent() && !hasNews();
    }

    /** The oldest events that are not known to be written. */
    List<WorkLogFormat.Event> passage() {
        List<WorkStatus.Step> steps = work.status().steps();
        for (; stepsTaken < steps.size(); stepsTaken++) {
            WorkStatus.Step step = steps.get(stepsTaken);
            hold(WorkLogFormat.of(work, step, waited.getOrDefault(step.state(), "")));
        }
        return untold.stream()
                .sorted(WorkLogFormat.IN_ORDER)
                .limit(MAX_PASSAGE_LENGTH)
                .toList();
    }

    LogNotes notes(List<WorkLogFormat.Event> passage) {
        Task task = work.spec().task();
        Path workingFolder = Path.of("/").resolve(task.context().workingDirectory());
        String folder = work.folder()
                .map(WorkFolder::path)
                .orElseGet(() -> workingFolder
                        .resolve(task.logParent())
                        .resolve(work.id().toString())
                        .toString());
        return new LogNotes(
                work.uuid(),
                new LogNotes.Place(
                        folder,
                        work.folder().isEmpty(),
                        workingFolder.toString(),
                        task.workload() instanceof InstanceWorkload
                                ? task.context().logUmask()
                                : task.context().umask(),
                        task.context().logUmask(),
                        task.context().proof()),
                passage.stream().map(WorkLogFormat.Event::line).toList(),
                owesEnvironment() ? new SavedEnvironment(task.context().environment()) : null);
    }

    void told(List<WorkLogFormat.Event> passage) {
        passage.forEach(untold::remove);
        environmentSaved = true;
        failures = 0;
    }

    /** Answers how many tries in a row have now failed. */
    int failed() {
        return ++failures;
    }

    int failures() {
        return failures;
    }
}
