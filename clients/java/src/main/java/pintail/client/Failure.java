package pintail.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import pintail.protocol.files.IoFailures;
import pintail.protocol.text.Refusal;

/**
 * Says in one line, for the user, why an operation cannot go on. A request that the head declines is a {@link Refusal}.
 */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The causes that a caller may want to tell apart. */
    public enum Kind {
        FAILED,
        /** An option or a variable is wrong. */
        USAGE,
        /** No head answers. */
        UNREACHABLE,
        TIMED_OUT
    }

    private final Kind kind;

    public Failure(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public static Failure usage(String message) {
        return new Failure(Kind.USAGE, message);
    }

    public static Failure failed(String message) {
        return new Failure(Kind.FAILED, message);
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

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
