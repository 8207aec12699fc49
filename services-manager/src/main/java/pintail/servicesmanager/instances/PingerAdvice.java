package pintail.servicesmanager.instances;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import pintail.protocol.Json;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.StartMode;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceLifecycle;
import pintail.servicesmanager.registry.ServiceOverrides;
import pintail.servicesmanager.registry.ServiceReason;

/** Applies what a DUCC pinger reports about its whole service: autostart, last use and excessive failures. */
final class PingerAdvice {
    private PingerAdvice() {}

    static Service of(Service before, InstanceReport.Advice advice, Instant now) {
        Service service = before;
        boolean autostart = service.policy().mode() == StartMode.AUTOSTART;
        if (advice.autostart() != null && advice.autostart() != autostart) {
            Options change = Options.of(Json.MAPPER.createObjectNode()).with(WorkOption.AUTOSTART, !autostart);
            service = service.with(service.policy()
                            .changedBy(change, service.template().scaledByPinger()))
                    .with(service.overrides().withStarted(false).withUse(true, null));
        }
        ServiceOverrides overrides = service.overrides();
        if (advice.lastUse() != null
                && overrides.lastUse() != null
                && advice.lastUse().isAfter(overrides.lastUse())) {
            overrides = overrides.withUse(overrides.awake(), Collections.min(List.of(advice.lastUse(), now)));
        }
        if (advice.excessiveFailures()) {
            overrides = overrides.after(
                    ServiceLifecycle.Event.FAIL, ServiceReason.of("its pinger finds its failures excessive"));
        }
        return service.with(overrides);
    }
}
