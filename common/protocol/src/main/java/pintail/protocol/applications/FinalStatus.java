package pintail.protocol.applications;

/** How an application came out. */
public enum FinalStatus {
    UNDEFINED,
    SUCCEEDED,
    FAILED,
    KILLED
}
