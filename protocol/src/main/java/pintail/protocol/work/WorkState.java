package pintail.protocol.work;

/** DUCC's states of a job or a reservation, in the order in which work passes them. */
public enum WorkState {
    Received,
    WaitingForDriver,
    WaitingForServices,
    WaitingForResources,
    Assigned,
    Initializing,
    Running,
    Completing,
    Completed
}
