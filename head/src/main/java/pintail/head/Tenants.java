package pintail.head;

import pintail.orchestrator.store.Database;
import pintail.frameworks.Frameworks;
import java.time.InstantSource;
import java.util.List;
import pintail.orchestrator.Orchestrator;

/** Starts the hosting of other schedulers. */
final class Tenants {
    private Tenants() {}

    /** Returns the parts that the web server serves. */
    static List<Object> start(Orchestrator orchestrator, Database database, InstantSource clock) {
        return List.of(Frameworks.start(orchestrator, database, clock, List.of()));
    }
}
