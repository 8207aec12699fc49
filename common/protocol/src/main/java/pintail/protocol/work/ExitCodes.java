package pintail.protocol.work;

/** What a shell reports of a process that a signal has ended. */
public final class ExitCodes {
    public static final int KILLED = 137;
    public static final int TERMINATED = 143;

    private ExitCodes() {}
}
