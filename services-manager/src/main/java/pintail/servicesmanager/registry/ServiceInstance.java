package pintail.servicesmanager.registry;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;
import pintail.protocol.WorkId;
import pintail.protocol.service.InstanceReport;
import pintail.servicesmanager.registry.InstanceLifecycle.State;

/**
 * What the services manager knows of an instance beyond its work in the OR map.
 *
 * @param pid of the service's own program
 * @param failedChecks as its sidecar counted them when it last passed one
 */
public record ServiceInstance(
        WorkId work,
        int number,
        int revision,
        @JsonProperty("condition") State state,
        @Nullable HostPort address,
        @Nullable Long pid,
        long failedChecks) {
    public static ServiceInstance created(WorkId work, int number, int revision) {
        return new ServiceInstance(work, number, revision, InstanceLifecycle.INSTANCE.initial(), null, null, 0);
    }

    /** Whether dependants are given its address. */
    public boolean serving() {
        return state == State.PASSING || state == State.FAILING;
    }

    public boolean starting() {
        return state == State.NEW || state == State.INITIALIZING;
    }

    public boolean leaving() {
        return state == State.LEAVING;
    }

    public ServiceInstance after(InstanceLifecycle.Event event) {
        return new ServiceInstance(
                work, number, revision, InstanceLifecycle.INSTANCE.lookUp(state, event), address, pid, failedChecks);
    }

    /** With what its sidecar has reported. */
    public ServiceInstance with(InstanceReport report, long failed) {
        return new ServiceInstance(work, number, revision, state, report.address(), report.pid(), failed);
    }

    public ServiceInstance withRevision(int changed) {
        return new ServiceInstance(work, number, changed, state, address, pid, failedChecks);
    }

    /** Such as {@code instance 0 (work 12)}. */
    public String title() {
        return "instance " + number + " (work " + work + ")";
    }
}
