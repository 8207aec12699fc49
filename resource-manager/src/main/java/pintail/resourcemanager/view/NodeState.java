package pintail.resourcemanager.view;

/** Whether a node's agent reports, and whether the node takes work. Only {@link #UP} does. */
public enum NodeState {
    UP,
    /** Its agent reports a fault. */
    FAULTY,
    /** An administrator has taken it out of service. It may still have shares. */
    DRAINED,
    /** Its agent has gone silent, or has not reported since the head started. */
    DOWN,
    /** It is down, and will be drained when it returns. */
    DOWN_DRAINED
}
