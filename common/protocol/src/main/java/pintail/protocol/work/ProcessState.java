package pintail.protocol.work;

/** DUCC's states of a process. */
public enum ProcessState {
    Starting,
    Initializing,
    Running,
    Stopping,
    Stopped,
    Failed,
    FailedInitialization,
    Killed,
    LaunchFailed;

    public boolean ended() {
        return compareTo(Stopping) > 0;
    }
}
