package pintail.servicesmanager.dependants;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import pintail.orchestrator.map.MapIndex;
import pintail.orchestrator.map.StartConditions;
import pintail.protocol.HostPort;
import pintail.protocol.service.ServiceName;
import pintail.protocol.service.StartMode;
import pintail.servicesmanager.registry.InstanceLifecycle;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;
import pintail.servicesmanager.registry.ServiceLifecycle;

/**
 * Whether work that needs a service can use it, and at which addresses.
 *
 * @param obstacle why it cannot be relied on now, or empty; anyone may read it
 */
public record ServiceAvailability(List<HostPort> addresses, String obstacle, Outlook outlook, long disturbances) {
    /** From the best to the worst. */
    public enum Outlook {
        /** It is available, or will be without anyone's help. */
        COMING,
        /** Someone has switched it off. Work that has not begun ends, and a running job pauses. */
        OFF,
        /** It is unknown, or has failed for good. All work that would wait for it ends. */
        GONE
    }

    static ServiceAvailability unknown(ServiceName name) {
        return new ServiceAvailability(List.of(), "service " + name + " is not registered", Outlook.GONE, 0);
    }

    /** {@code worstNeed} is the worst availability among the services that the service itself needs. */
    public static ServiceAvailability of(Service service, Optional<ServiceAvailability> worstNeed, MapIndex map) {
        List<ServiceInstance> serving = service.serving();
        if (!serving.isEmpty()) {
            return new ServiceAvailability(
                    serving.stream()
                            .map(ServiceInstance::address)
                            .filter(Objects::nonNull)
                            .distinct()
                            .toList(),
                    serving.stream()
                            .filter(instance -> instance.state() == InstanceLifecycle.State.FAILING)
                            .map(instance -> "instance " + instance.number() + " of " + service.title()
                                    + " does not pass its check")
                            .findFirst()
                            .orElse(""),
                    Outlook.COMING,
                    service.disturbances());
        }

        Optional<ServiceInstance> starting =
                service.instances().stream().filter(ServiceInstance::starting).findFirst();
        if (starting.isEmpty() && !service.enabled()) {
            return absent(
                    service,
                    "is disabled: " + service.overrides().whyDisabled().summary(),
                    service.state() == ServiceLifecycle.State.FAILED ? Outlook.GONE : Outlook.OFF);
        }
        if (service.mode() == StartMode.MANUAL && service.wanted() == 0) {
            return absent(service, "is manual, and has not been started", Outlook.OFF);
        }
        if (service.overrides().held()) {
            return absent(service, "is " + StartConditions.HELD, Outlook.COMING);
        }
        ServiceAvailability lacking =
                worstNeed.filter(need -> !need.available()).orElse(null);
        if (lacking != null
                && starting.filter(instance -> instance.state() == InstanceLifecycle.State.INITIALIZING)
                        .isEmpty()) {
            return absent(service, "cannot start while " + lacking.obstacle, lacking.outlook);
        }
        return absent(
                service,
                starting.map(instance -> "is not available yet: " + instance.title() + waitReason(instance, map))
                        .orElse("has no instance at the moment"),
                Outlook.COMING);
    }

    private static String waitReason(ServiceInstance instance, MapIndex map) {
        return map.find(instance.work())
                .map(work -> work.status().waiting())
                .filter(why -> !why.isEmpty())
                .map(why -> " waits for a share: " + why)
                .orElse(" has yet to pass a check");
    }

    private static ServiceAvailability absent(Service service, String why, Outlook outlook) {
        return new ServiceAvailability(List.of(), service.title() + " " + why, outlook, service.disturbances());
    }

    public boolean available() {
        return obstacle.isEmpty();
    }
}
