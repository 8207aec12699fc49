package pintail.orchestrator.map;

import org.jspecify.annotations.Nullable;
import pintail.protocol.work.Completion;

/** How work ended or is ending. {@code exitCode} is that of a reservation's program. */
public record WorkOutcome(
        Completion completion, String reason, @Nullable Integer exitCode) {
    public static WorkOutcome of(Completion completion, String reason) {
        return new WorkOutcome(completion, reason, null);
    }

    public boolean succeeded() {
        return completion == Completion.EndOfJob
                || completion == Completion.Warning
                || (completion == Completion.ProgramExit && exitCode != null && exitCode == 0);
    }
}
