package pintail.protocol.work;

/** The exit codes that a shell reports for a process that a signal has ended. */
public final class ExitCodes {
    public static final int KILLED = 137;
    public static final int TERMINATED = 143;

    private ExitCodes() {}
}
