package pintail.orchestrator.supervisor;

import java.time.InstantSource;
import pintail.orchestrator.scheduling.Demands;
import pintail.protocol.state.Settings;

/** The supervisors that decide. They do no I/O and keep no state but the map that they are given. */
public record Supervisors(
        StateAccounting accounting,
        CgroupSupervisor cgroups,
        HostSupervisor hosts,
        AgentReports agents,
        DriverReports drivers,
        PlanReports plans,
        Health health,
        Drains drains,
        Tenancies tenancies) {

    public static Supervisors create(Settings settings, InstantSource clock) {
        StateAccounting accounting = new StateAccounting(clock, settings);
        CgroupSupervisor cgroups = new CgroupSupervisor(settings, clock);
        HostSupervisor hosts = new HostSupervisor(settings);
        Health health = new Health(accounting, new Demands(hosts), settings, clock);
        return new Supervisors(
                accounting,
                cgroups,
                hosts,
                new AgentReports(accounting, hosts, health),
                new DriverReports(accounting, health),
                new PlanReports(accounting, cgroups, settings),
                health,
                new Drains(accounting, clock),
                new Tenancies(accounting, cgroups));
    }
}
