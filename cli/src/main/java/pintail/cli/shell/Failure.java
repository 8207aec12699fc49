package pintail.cli.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import pintail.protocol.files.IoFailures;
import pintail.protocol.text.Refusal;

/** Ends the command with one line on stderr and an {@link Exit} code. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int exitCode;

    public Failure(int exitCode, String message) {
        super(message, null, false, false);
        this.exitCode = exitCode;
    }

    public static Failure usage(String message) {
        return new Failure(Exit.USAGE, message);
    }

    public static Failure failed(String message) {
        return new Failure(Exit.FAILED, message);
    }

    public static Failure of(Exception problem) {
        if (problem instanceof Failure failure) {
            return failure;
        }
        if (problem instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
            return of(wrapper.getCause());
        }
        if (problem instanceof IOException io) {
            return failed(IoFailures.reason(io));
        }
        boolean foreseen = problem instanceof Refusal || problem instanceof InvalidPathException;
        return failed(foreseen ? requireNonNull(problem.getMessage()) : "internal error: " + problem);
    }

    public int exitCode() {
        return exitCode;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
