package pintail.protocol.work;

import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a job process has ended itself. Each has an exit code, since that is all that an agent learns of it. */
public enum WorkerExitCode {
    ERRORS(75, "ExceededErrorThreshold"),
    TIMEOUT(76, "Timeout: an item was over its time"),
    DISMISSED(77, "the job's error handler stopped it"),
    JVM_ENDED(78, "Croaked: its JVM ended"),
    CLEAN_UP_FAILED(79, "its program's clean-up failed or was cut short, as its log says");

    /** How long a UIMA pipeline's destroy may take, as in DUCC, and a stream worker after the end of its input. */
    public static final Duration CLEAN_UP_TIMEOUT = Duration.ofMinutes(1);

    private final int exitCode;
    private final String reason;

    WorkerExitCode(int exitCode, String reason) {
        this.exitCode = exitCode;
        this.reason = reason;
    }

    public static Optional<WorkerExitCode> of(@Nullable Integer exitCode) {
        return Arrays.stream(values())
                .filter(cause -> Objects.equals(cause.exitCode, exitCode))
                .findFirst();
    }

    public int exitCode() {
        return exitCode;
    }

    public String reason() {
        return reason;
    }
}
