package pintail.orchestrator.map;

/** Whether an ended job still needs its environment in the store, for a retry. */
public enum EnvironmentState {
    /** The store has the only copy. */
    UNSAVED,
    /** The same, for work that 0.1.0 stored. It is never given up, since that release promised a retry. */
    UNSAVED_SINCE_UPGRADE,
    /** The log folder has a copy, or cannot be given one. */
    RELEASED
}
