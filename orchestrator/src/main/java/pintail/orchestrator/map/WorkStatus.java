package pintail.orchestrator.map;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.work.WorkState;

/**
 * The part of work that changes as it runs.
 *
 * @param steps each state that it has been in, the current one last
 * @param waiting why it does not get the processes that it wants, or empty
 * @param lastProcess the highest process number given out
 */
public record WorkStatus(
        List<Step> steps,
        @Nullable Ending ending,
        String waiting,
        @Nullable String logDirectory,
        int lastProcess,
        JobProgress progress,
        Setbacks setbacks,
        Gate gate,
        Tenure tenure) {
    /** Work that was stored before there were frameworks has no such field. */
    public WorkStatus {
        tenure = requireNonNullElse(tenure, Tenure.NONE);
    }

    public record Step(WorkState state, Instant at) {}

    public static WorkStatus received(Instant at) {
        return new WorkStatus(
                List.of(new Step(WorkState.Received, at)),
                null,
                "",
                null,
                0,
                JobProgress.NONE,
                Setbacks.NONE,
                Gate.OPEN,
                Tenure.NONE);
    }

    public WorkState state() {
        return steps.get(steps.size() - 1).state();
    }

    public Instant submitted() {
        return steps.get(0).at();
    }

    public Optional<Instant> reached(WorkState state) {
        return steps.stream()
                .filter(step -> step.state() == state)
                .map(Step::at)
                .findFirst();
    }

    public WorkStatus withState(WorkState state, Instant at) {
        List<Step> longer =
                Stream.concat(steps.stream(), Stream.of(new Step(state, at))).toList();
        return new WorkStatus(longer, ending, waiting, logDirectory, lastProcess, progress, setbacks, gate, tenure);
    }

    public WorkStatus withEnding(Ending decided) {
        return new WorkStatus(steps, decided, "", logDirectory, lastProcess, progress, setbacks, gate, tenure);
    }

    public WorkStatus withWaiting(String reason) {
        return new WorkStatus(steps, ending, reason, logDirectory, lastProcess, progress, setbacks, gate, tenure);
    }

    public WorkStatus withLogDirectory(String path) {
        return new WorkStatus(steps, ending, waiting, path, lastProcess, progress, setbacks, gate, tenure);
    }

    public WorkStatus withLastProcess(int number) {
        return new WorkStatus(steps, ending, waiting, logDirectory, number, progress, setbacks, gate, tenure);
    }

    public WorkStatus withNextProcess() {
        return withLastProcess(lastProcess + 1);
    }

    public WorkStatus withProgress(JobProgress latest) {
        return new WorkStatus(steps, ending, waiting, logDirectory, lastProcess, latest, setbacks, gate, tenure);
    }

    public WorkStatus with(Setbacks changed) {
        return new WorkStatus(steps, ending, waiting, logDirectory, lastProcess, progress, changed, gate, tenure);
    }

    public WorkStatus withGate(Gate changed) {
        return new WorkStatus(steps, ending, waiting, logDirectory, lastProcess, progress, setbacks, changed, tenure);
    }

    public WorkStatus with(Tenure changed) {
        return new WorkStatus(steps, ending, waiting, logDirectory, lastProcess, progress, setbacks, gate, changed);
    }
}
