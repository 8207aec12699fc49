package pintail.orchestrator.map;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.lifecycle.WorkLifecycles;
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
        @JsonProperty("ending") @Nullable WorkOutcome outcome,
        String waiting,
        @Nullable String logDirectory,
        int lastProcess,
        JobProgress progress,
        @JsonProperty("setbacks") FailureHistory failures,
        @JsonProperty("gate") StartConditions conditions,
        @JsonProperty("tenure") FrameworkStatus frameworkStatus) {

    public record Step(WorkState state, Instant at) {}

    public static WorkStatus received(Instant at) {
        return new WorkStatus(
                List.of(new Step(WorkLifecycles.JOB.initial(), at)),
                null,
                "",
                null,
                0,
                JobProgress.NONE,
                FailureHistory.NONE,
                StartConditions.OPEN,
                FrameworkStatus.NONE);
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
        return new WorkStatus(
                longer, outcome, waiting, logDirectory, lastProcess, progress, failures, conditions, frameworkStatus);
    }

    public WorkStatus withOutcome(WorkOutcome decided) {
        return new WorkStatus(
                steps, decided, "", logDirectory, lastProcess, progress, failures, conditions, frameworkStatus);
    }

    public WorkStatus withWaiting(String reason) {
        return new WorkStatus(
                steps, outcome, reason, logDirectory, lastProcess, progress, failures, conditions, frameworkStatus);
    }

    public WorkStatus withLogDirectory(String path) {
        return new WorkStatus(
                steps, outcome, waiting, path, lastProcess, progress, failures, conditions, frameworkStatus);
    }

    public WorkStatus withLastProcess(int number) {
        return new WorkStatus(
                steps, outcome, waiting, logDirectory, number, progress, failures, conditions, frameworkStatus);
    }

    public WorkStatus withNextProcess() {
        return withLastProcess(lastProcess + 1);
    }

    public WorkStatus withProgress(JobProgress latest) {
        return new WorkStatus(
                steps, outcome, waiting, logDirectory, lastProcess, latest, failures, conditions, frameworkStatus);
    }

    public WorkStatus with(FailureHistory changed) {
        return new WorkStatus(
                steps, outcome, waiting, logDirectory, lastProcess, progress, changed, conditions, frameworkStatus);
    }

    public WorkStatus withConditions(StartConditions changed) {
        return new WorkStatus(
                steps, outcome, waiting, logDirectory, lastProcess, progress, failures, changed, frameworkStatus);
    }

    public WorkStatus with(FrameworkStatus changed) {
        return new WorkStatus(
                steps, outcome, waiting, logDirectory, lastProcess, progress, failures, conditions, changed);
    }
}
