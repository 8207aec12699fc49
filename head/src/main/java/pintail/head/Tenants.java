package pintail.head;

import java.time.InstantSource;
import java.util.List;
import pintail.frameworks.Frameworks;
import pintail.frameworks.flex.FlexController;
import pintail.frameworks.flex.FlexTenant;
import pintail.frameworks.mesos.MesosMaster;
import pintail.frameworks.mesos.MesosTenant;
import pintail.orchestrator.Orchestrator;
import pintail.orchestrator.store.Database;
import pintail.protocol.state.Settings;
import pintail.protocol.work.FrameworkType;
import pintail.servicesmanager.ServiceController;

/** Starts the hosting of other schedulers. */
final class Tenants {
    private Tenants() {}

    /** Returns the parts that the web server serves. */
    static List<Object> start(
            Orchestrator orchestrator,
            ServiceController services,
            Database database,
            Settings settings,
            InstantSource clock) {
        MesosTenant mesos = new MesosTenant(settings);
        FlexTenant yarn = new FlexTenant(
                orchestrator.factory(),
                settings,
                () -> orchestrator.submissions().view().blocked());
        Frameworks frameworks = Frameworks.start(orchestrator, database, clock, List.of(mesos, yarn));
        return List.of(
                frameworks,
                FlexController.start(frameworks, yarn, services, orchestrator),
                new MesosMaster(frameworks, mesos, orchestrator.published(), (user, options) -> {
                    orchestrator.submissions().requireOpen();
                    return orchestrator.intake().framework(user, FrameworkType.MESOS, options);
                }));
    }
}
