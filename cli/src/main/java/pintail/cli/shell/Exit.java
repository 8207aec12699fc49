package pintail.cli.shell;

import pintail.client.Failure;

/** The command's exit codes. */
public final class Exit {
    public static final int OK = 0;
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int UNREACHABLE = 3;
    public static final int TIMED_OUT = 124;
    /** {@code ducc run} leaves the lower codes to its program. */
    public static final int RUN_FAILED = 125;
    /** What a shell reports for any program whose reader has gone: 128 + SIGPIPE. */
    public static final int OUTPUT_CLOSED = 141;

    private Exit() {}

    public static int of(Failure failure) {
        return switch (failure.kind()) {
            case FAILED -> failure instanceof Terminal.OutputClosed ? OUTPUT_CLOSED : FAILED;
            case USAGE -> USAGE;
            case UNREACHABLE -> UNREACHABLE;
            case TIMED_OUT -> TIMED_OUT;
        };
    }

    /** Prints the problem as one line, unless nobody reads the output any more, and returns its exit code. */
    public static int report(Exception problem, Terminal terminal) {
        Failure failure = Failure.of(problem);
        int code = of(failure);
        if (code != OUTPUT_CLOSED) {
            terminal.warn(failure.getMessage());
        }
        return code;
    }
}
