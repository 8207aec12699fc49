package pintail.servicesmanager;

import java.util.function.Function;
import pintail.orchestrator.database.Database;
import pintail.protocol.service.ServiceId;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceLifecycle;
import pintail.servicesmanager.registry.ServiceOverrides;
import pintail.servicesmanager.registry.ServiceReason;
import pintail.servicesmanager.registry.ServiceRegistry;
import pintail.servicesmanager.registry.SqlServiceStore;

/** Changes services in a store on which no services manager runs yet. */
public record StoredServices(Database database) {
    public void stopAll(String why) {
        change(service -> service.overrides().stopped(why));
    }

    public void holdAll() {
        change(service -> service.overrides().withHeld(true));
    }

    /** Its instances run on. An earlier reason stands. */
    public void disable(ServiceId id, String why) {
        change(service -> service.id().equals(id)
                ? service.overrides().after(ServiceLifecycle.Event.DISABLE, ServiceReason.of(why))
                : service.overrides());
    }

    private void change(Function<Service, ServiceOverrides> change) {
        ServiceRegistry registry = new ServiceRegistry(new SqlServiceStore(database), 1);
        registry.all().forEach(service -> registry.put(service.with(change.apply(service))));
        registry.takeWrites().ifPresent(database::commit);
    }
}
