package pintail.orchestrator.supervisor;

import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.Ending;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Resources;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ProcessState;

/** Asks the resource manager for the small shares that host drivers, and ends a job whose driver has gone. */
public final class HostSupervisor {
    private final Resources driverShare;
    private final StateAccounting accounting;

    public HostSupervisor(Settings settings, StateAccounting accounting) {
        this.driverShare = Resources.of(settings.size(Setting.DRIVER_MEMORY), 0);
        this.accounting = accounting;
    }

    /** The share to ask for, if this is a job that has no driver yet. */
    public @Nullable Resources shareWantedBy(Work work) {
        return work.isJob() && work.status().lastProcess() == 0 ? driverShare : null;
    }

    void driverEnded(OrMap map, WorkProcess driver) {
        String reason = driver.reason().isEmpty() ? "it was stopped from outside" : driver.reason();
        accounting.end(
                map,
                driver.id().work(),
                driver.state() == ProcessState.LaunchFailed
                        ? Ending.of(Completion.LaunchFailure, reason)
                        : Ending.of(
                                Completion.DriverProcessFailed,
                                "the driver on " + driver.node() + " ended: " + reason));
    }
}
