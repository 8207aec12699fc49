package pintail.head;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import pintail.frameworks.Frameworks;
import pintail.frameworks.applications.ApplicationTenant;
import pintail.frameworks.applications.Applications;
import pintail.frameworks.flex.FlexController;
import pintail.frameworks.flex.FlexTenant;
import pintail.frameworks.mesos.MesosMaster;
import pintail.frameworks.mesos.MesosTenant;
import pintail.orchestrator.Orchestrator;
import pintail.orchestrator.access.Authenticator;
import pintail.orchestrator.access.HeadAddress;
import pintail.orchestrator.store.Database;
import pintail.protocol.state.Settings;
import pintail.protocol.work.FrameworkType;
import pintail.servicesmanager.ServiceController;

/** Starts the hosting of other schedulers. */
final class Tenants {
    private Tenants() {}

    /** Returns the parts that the web server serves. {@code address} is known once it listens. */
    static List<Object> start(
            Orchestrator orchestrator,
            ServiceController services,
            Authenticator authenticator,
            Database database,
            Home home,
            CompletableFuture<HeadAddress> address) {
        Settings settings = home.settings();
        InstantSource clock = home.clock();
        ApplicationTenant applications = new ApplicationTenant(
                orchestrator.published(),
                orchestrator.catalog(),
                settings,
                home.signer(),
                () -> Optional.ofNullable(address.getNow(null)));
        MesosTenant mesos = new MesosTenant(settings);
        FlexTenant yarn = new FlexTenant(
                orchestrator.factory(),
                settings,
                () -> orchestrator.submissions().view().blocked());
        Frameworks frameworks = Frameworks.start(orchestrator, database, clock, List.of(mesos, applications, yarn));
        return List.of(
                frameworks,
                FlexController.start(frameworks, yarn, services, orchestrator, authenticator),
                new Applications(frameworks, applications, Applications.Parts.of(orchestrator), settings),
                new MesosMaster(frameworks, mesos, orchestrator.published(), (user, options) -> {
                    orchestrator.submissions().requireOpen();
                    return orchestrator.admission().framework(user, FrameworkType.MESOS, options);
                }));
    }
}
