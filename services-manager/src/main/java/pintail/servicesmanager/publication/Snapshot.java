package pintail.servicesmanager.publication;

import java.util.List;
import java.util.Map;
import pintail.protocol.WorkId;
import pintail.servicesmanager.dependants.Supply;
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
}
