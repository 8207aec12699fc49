package pintail.servicesmanager.registry;

import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;
import pintail.protocol.WorkId;

/**
 * What the services manager knows of an instance beyond its work in the OR map.
 *
 * @param pid of the service's own program
 * @param failedChecks as its keeper counted them when it last passed one
 */
public record ServiceInstance(
        WorkId work,
        int number,
        int revision,
        Condition condition,
        @Nullable HostPort address,
        @Nullable Long pid,
        long failedChecks) {
    public enum Condition {
        /** Its keeper has not been heard yet. */
        NEW,
        /** It has never passed a check. */
        INITIALIZING,
        PASSING,
        /** It has passed a check, but its latest failed or is overdue. */
        FAILING,
        /** Its work is ending, and has been judged. */
        LEAVING
    }

    /** Whether dependants are given its address. */
    public boolean serving() {
        return condition == Condition.PASSING || condition == Condition.FAILING;
    }

    public boolean unproven() {
        return condition == Condition.NEW || condition == Condition.INITIALIZING;
    }

    public boolean leaving() {
        return condition == Condition.LEAVING;
    }

    public ServiceInstance with(Condition changed) {
        return new ServiceInstance(work, number, revision, changed, address, pid, failedChecks);
    }

    public ServiceInstance withRevision(int changed) {
        return new ServiceInstance(work, number, changed, condition, address, pid, failedChecks);
    }

    /** Such as {@code instance 0 (work 12)}. */
    public String title() {
        return "instance " + number + " (work " + work + ")";
    }
}
