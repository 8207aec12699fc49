package pintail.transport.daemon;

/** Chooses how this JVM starts programs. */
public final class LaunchMechanism {
    /** The release that deprecates vfork. */
    private static final int FIRST_WITHOUT_VFORK = 25;

    private LaunchMechanism() {}

    /**
     * Call it before the first launch. By default each one runs Java's {@code jspawnhelper}, which refuses a JVM of
     * another version, so an update of Java would stop all launches. It is also most of the cost of a trivial command.
     */
    public static void avoidHelper() {
        System.setProperty(
                "jdk.lang.Process.launchMechanism",
                Runtime.version().feature() < FIRST_WITHOUT_VFORK ? "VFORK" : "FORK");
    }
}
