package pintail.servicesmanager.registry;

import java.util.List;
import pintail.protocol.service.ServiceId;

/** The durable storage of the services. */
public interface ServiceStore {
    record Loaded(List<Service> services, long lastId) {}

    Loaded load();

    /** Call it within a commit. */
    void save(List<Service> changed, List<ServiceId> removed, long lastId);
}
