package pintail.cli.shell;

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
}
