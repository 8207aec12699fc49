package pintail.frameworks.flex;

import java.util.Map;
import pintail.protocol.HostPort;

/** Where a ResourceManager listens. */
record ResourceManagerEndpoints(HostPort web, HostPort clients, HostPort scheduler, HostPort tracker, HostPort admin) {
    static final String WEB = "yarn.resourcemanager.webapp.address";
    static final String CLIENTS = "yarn.resourcemanager.address";
    static final String SCHEDULER = "yarn.resourcemanager.scheduler.address";
    static final String TRACKER = "yarn.resourcemanager.resource-tracker.address";
    static final String ADMIN = "yarn.resourcemanager.admin.address";

    Map<String, String> properties() {
        return Map.of(
                WEB,
                web.toString(),
                CLIENTS,
                clients.toString(),
                SCHEDULER,
                scheduler.toString(),
                TRACKER,
                tracker.toString(),
                ADMIN,
                admin.toString());
    }

    /** Whether a NodeManager that was told of {@code earlier}, and its application masters, reach this one. */
    boolean serves(ResourceManagerEndpoints earlier) {
        return tracker.equals(earlier.tracker)
                && scheduler.equals(earlier.scheduler)
                && clients.equals(earlier.clients);
    }
}
