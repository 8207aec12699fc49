package pintail.protocol.items;

/**
 * A message from a driver to one job process: new leases, and the answer to each {@link ProcessReport}.
 *
 * @param events the receipt for the process's events, which covers only what the driver has synced
 * @param closed whether this driver takes no more results
 * @param dismissed whether the job's error handler wants the process to end
 * @param busyHeartbeatMillis the longest that a process which runs items need go without a report; 0 for the usual
 */
public record LeaseGrant(
        Slice<Lease> leases,
        Slice.Receipt events,
        boolean jobHasResult,
        boolean closed,
        boolean dismissed,
        long busyHeartbeatMillis) {}
