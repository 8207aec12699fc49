package pintail.servicesmanager.publication;

import java.util.List;
import java.util.Map;
import pintail.protocol.WorkId;
import pintail.protocol.service.ServiceCounts;
import pintail.protocol.service.StartMode;
import pintail.servicesmanager.dependants.Supply;
import pintail.servicesmanager.registry.Instance;
import pintail.servicesmanager.registry.Rules;
import pintail.servicesmanager.registry.Service;

/** A service as it was when it was last settled. {@code notes} has what each instance's latest check said. */
public record Snapshot(Service service, Supply supply, List<WorkId> users, Map<WorkId, String> notes) {
    /** Whether it has come to what was last asked of it, or never will by itself. */
    boolean atRest() {
        if (service.wanted() == 0) {
            return service.instances().isEmpty();
        }
        int revision = service.blueprint().revision();
        boolean rolled = !service.revisions().rolling()
                && service.serving().stream().allMatch(instance -> instance.revision() == revision);
        return service.switches().ban() != null
                || supply.outlook() != Supply.Outlook.COMING
                || (supply.available() && rolled);
    }

    ServiceCounts counts() {
        Rules.Limits limits = service.rules().limits();
        return new ServiceCounts(
                new ServiceCounts.Registration(
                        service.id(),
                        service.name(),
                        service.mode() == StartMode.AUTOSTART,
                        limits.failures(),
                        limits.window(),
                        service.switches().lastUse()),
                service.instances().stream()
                        .filter(instance -> !instance.leaving())
                        .map(Instance::work)
                        .toList(),
                service.serving().stream().map(Instance::work).toList(),
                users,
                service.failures().recent().size());
    }
}
