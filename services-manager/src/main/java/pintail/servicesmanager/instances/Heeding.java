package pintail.servicesmanager.instances;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import pintail.orchestrator.validation.Options;
import pintail.protocol.Json;
import pintail.protocol.api.WorkOption;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.StartMode;
import pintail.servicesmanager.registry.Ban;
import pintail.servicesmanager.registry.Cause;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.Switches;

/** Follows what a pinger says of its service as a whole. */
final class Heeding {
    private Heeding() {}

    static Service of(Service before, InstanceReport.Advice advice, Instant now) {
        Service service = before;
        boolean autostart = service.rules().mode() == StartMode.AUTOSTART;
        if (advice.autostart() != null && advice.autostart() != autostart) {
            Options change = Options.of(Json.MAPPER.createObjectNode()).with(WorkOption.AUTOSTART, !autostart);
            service = service.with(service.rules()
                            .changedBy(change, service.blueprint().scaledByPinger()))
                    .with(service.switches().withStarted(false).withUse(true, null));
        }
        Switches switches = service.switches();
        if (advice.lastUse() != null
                && switches.lastUse() != null
                && advice.lastUse().isAfter(switches.lastUse())) {
            switches = switches.withUse(switches.awake(), Collections.min(List.of(advice.lastUse(), now)));
        }
        if (advice.excessiveFailures() && switches.ban() == null) {
            switches = switches.withBan(new Ban(Ban.Kind.FAILED, Cause.of("its pinger finds its failures excessive")));
        }
        return service.with(switches);
    }
}
