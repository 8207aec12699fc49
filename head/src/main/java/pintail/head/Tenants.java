package pintail.head;

import pintail.frameworks.applications.ApplicationTenant;
import pintail.frameworks.applications.Applications;
import java.util.concurrent.CompletableFuture;
import pintail.orchestrator.access.HeadAddress;
import java.util.Optional;
import pintail.protocol.state.Settings;

import java.time.InstantSource;
import java.util.List;
import pintail.frameworks.Frameworks;
import pintail.orchestrator.Orchestrator;
import pintail.orchestrator.store.Database;

/** Starts the hosting of other schedulers. */
final class Tenants {
    private Tenants() {}

    /** Returns the parts that the web server serves. {@code address} is known once it listens. */
    static List<Object> start(Orchestrator orchestrator, Database database, Home home, CompletableFuture<HeadAddress> address) {
Settings settings = home.settings();
ApplicationTenant applications = new ApplicationTenant(orchestrator.published(), orchestrator.catalog(), settings, home.signer(), () -> Optional.ofNullable(address.getNow(null)));
Frameworks frameworks = Frameworks.start(orchestrator, database, home.clock(), List.of(applications));
return List.of(frameworks, new Applications(frameworks, applications, Applications.Parts.of(orchestrator), settings));
    }
}
