package pintail.servicesmanager.publication;

import java.util.List;
import java.util.Map;
import pintail.protocol.WorkId;
import pintail.protocol.service.ServiceCounts;
import pintail.protocol.service.StartMode;
import pintail.servicesmanager.dependants.ServiceAvailability;
import pintail.servicesmanager.registry.ScalingPolicy;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;

/** A service as it was last committed. {@code notes} has what each instance's latest check said. */
public record ServiceSnapshot(
        Service service, ServiceAvailability availability, List<WorkId> users, Map<WorkId, String> notes) {
    /** Whether it has reached the state that was last asked of it, or never will by itself. */
    boolean stable() {
        if (service.wanted() == 0) {
            return service.instances().isEmpty();
        }
        int revision = service.template().revision();
        boolean rolled = !service.revisions().rolling()
                && service.serving().stream().allMatch(instance -> instance.revision() == revision);
        return !service.enabled()
                || availability.outlook() != ServiceAvailability.Outlook.COMING
                || (availability.available() && rolled);
    }

    ServiceCounts counts() {
        ScalingPolicy.Limits limits = service.policy().limits();
        return new ServiceCounts(
                new ServiceCounts.Registration(
                        service.id(),
                        service.name(),
                        service.mode() == StartMode.AUTOSTART,
                        limits.failures(),
                        limits.window(),
                        service.overrides().lastUse()),
                service.instances().stream()
                        .filter(instance -> !instance.leaving())
                        .map(ServiceInstance::work)
                        .toList(),
                service.serving().stream().map(ServiceInstance::work).toList(),
                users,
                service.failures().recent().size());
    }
}
