package pintail.protocol.work;

/** DUCC's states of a job, a reservation or an instance, in the order in which work passes them. */
public enum WorkState {
    Received,
    WaitingForServices,
    WaitingForDriver,
    WaitingForResources,
    Assigned,
    Initializing,
    Running,
    Completing,
    Completed
}
