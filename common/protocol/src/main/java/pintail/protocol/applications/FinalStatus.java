package pintail.protocol.applications;

/** An application's final status, as in YARN. */
public enum FinalStatus {
    UNDEFINED,
    SUCCEEDED,
    FAILED,
    KILLED
}
