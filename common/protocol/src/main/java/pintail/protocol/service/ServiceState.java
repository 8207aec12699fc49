package pintail.protocol.service;

/** DUCC's states of a service or of one instance, the best first. A service has the state of its best instance. */
public enum ServiceState {
    Available,
    /** It runs, but its check fails or has gone silent. */
    Waiting,
    /** Its program has started, and has yet to pass a check. */
    Initializing,
    Starting,
    /** A service that it needs is not available. */
    Pending,
    Stopping,
    Stopped
}
