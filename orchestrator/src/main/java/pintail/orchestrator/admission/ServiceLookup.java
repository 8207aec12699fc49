package pintail.orchestrator.admission;

import java.util.Optional;
import pintail.protocol.service.ServiceName;

/** What the services manager tells {@link WorkAdmission} about a service that new work needs. */
public interface ServiceLookup {
    boolean isRegistered(ServiceName service);

    /** Why work that needs it would end at once, if it would. */
    Optional<String> lastingObstacle(ServiceName service);
}
