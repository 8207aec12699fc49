package pintail.head;

import java.time.InstantSource;
import java.util.List;
import pintail.frameworks.Frameworks;
import pintail.orchestrator.Orchestrator;
import pintail.orchestrator.store.Database;

/** Starts the hosting of other schedulers. */
final class Tenants {
    private Tenants() {}

    /** Returns the parts that the web server serves. */
    static List<Object> start(Orchestrator orchestrator, Database database, InstantSource clock) {
        return List.of(Frameworks.start(orchestrator, database, clock, List.of()));
    }
}
