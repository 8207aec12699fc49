package pintail.protocol.work;

/** DUCC's completion types: how work ended. */
public enum Completion {
    /** Not ended yet. */
    Undefined,
    EndOfJob,
    /** Every item is done, but a job process failed on the way. */
    Warning,
    /** Some items failed. */
    Error,
    NoWorkItemsFound,
    CanceledByUser,
    CanceledByAdministrator,
    CanceledBySystem,
    CanceledByDriver,
    DriverProcessFailed,
    DriverInitializationFailure,
    ProcessInitializationFailure,
    ProcessFailure,
    ResourcesUnavailable,
    ServicesUnavailable,
    ProgramExit,
    LaunchFailure
}
