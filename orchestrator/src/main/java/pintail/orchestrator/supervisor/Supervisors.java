package pintail.orchestrator.supervisor;

import java.time.InstantSource;
import pintail.protocol.state.Settings;

/** The supervisors that decide. They do no I/O and keep no state but the map that they are given. */
public record Supervisors(
        StateAccounting accounting,
        CgroupSupervisor cgroups,
        HostSupervisor hosts,
        AgentReports agents,
        DriverReports drivers,
        PlanReports plans) {

    public static Supervisors create(Settings settings, InstantSource clock) {
        StateAccounting accounting = new StateAccounting(clock, settings);
        CgroupSupervisor cgroups = new CgroupSupervisor(settings);
        HostSupervisor hosts = new HostSupervisor(settings, accounting);
        return new Supervisors(
                accounting,
                cgroups,
                hosts,
                new AgentReports(accounting, hosts),
                new DriverReports(accounting),
                new PlanReports(accounting, cgroups, settings));
    }
}
