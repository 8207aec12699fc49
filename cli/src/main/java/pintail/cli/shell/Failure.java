package pintail.cli.shell;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import pintail.protocol.Refusal;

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
        boolean foreseen =
                problem instanceof Refusal || problem instanceof IOException || problem instanceof InvalidPathException;
        return failed(foreseen ? describe(problem) : "internal error: " + problem);
    }

    /** The JDK gives some file errors no more text than the path. */
    private static String describe(Exception problem) {
        String message =
                requireNonNullElse(problem.getMessage(), problem.getClass().getSimpleName());
        if (problem instanceof NoSuchFileException) {
            return message + ": no such file or folder";
        }
        if (problem instanceof AccessDeniedException) {
            return message + ": permission denied";
        }
        return problem instanceof FileAlreadyExistsException ? message + ": a file is in the way" : message;
    }

    public int exitCode() {
        return exitCode;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
