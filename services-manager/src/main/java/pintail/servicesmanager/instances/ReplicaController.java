package pintail.servicesmanager.instances;

import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.OrMap;
import pintail.protocol.units.Counts;
import pintail.resourcemanager.view.SchedulerNode;
import pintail.servicesmanager.dependants.Dependants;
import pintail.servicesmanager.dependants.ServiceAvailability;
import pintail.servicesmanager.registry.InstanceTemplate;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;
import pintail.servicesmanager.registry.ServiceLifecycle;

/** Brings a service to the instances that it should have. Those that serve are replaced one at a time. */
public final class ReplicaController {
    private final InstanceLauncher instances;
    private final Dependants dependants;
    private final InstantSource clock;

    public ReplicaController(InstanceLauncher instances, Dependants dependants, InstantSource clock) {
        this.instances = instances;
        this.dependants = dependants;
        this.clock = clock;
    }

    /** Stops the instances that are surplus, outdated or replaced. */
    public Service stopSurplus(OrMap map, Service given) {
        Service before = keepSuitable(map, given);
        Service service = before;
        for (ServiceInstance instance : before.instances()) {
            String why = instance.leaving() ? null : whySurplus(map, before, instance);
            if (why != null) {
                service = instances.stop(map, service, instance, why);
            }
        }
        boolean rolled = service.revisions().rolling()
                && service.wanted() > 0
                && service.serving().size() == service.wanted()
                && service.serving().stream()
                        .allMatch(instance ->
                                instance.revision() == before.template().revision());
        return rolled ? service.with(service.revisions().rolled()) : service;
    }

    /** A change of constraints leaves the instances alone whose nodes meet the new ones. */
    private static Service keepSuitable(OrMap map, Service before) {
        Service service = before;
        InstanceTemplate template = before.template();
        for (ServiceInstance instance : before.serving()) {
            if (instance.revision() != template.revision()
                    && InstanceLauncher.processOf(map, instance)
                            .flatMap(process -> map.find(process.node()))
                            .filter(node ->
                                    template.accepts(map.get(instance.work()).spec(), before, instance.number(), node))
                            .isPresent()) {
                service = service.with(instance.withRevision(template.revision()));
            }
        }
        return service;
    }

    private @Nullable String whySurplus(OrMap map, Service service, ServiceInstance instance) {
        if (service.wanted() == 0) {
            return service.state() == ServiceLifecycle.State.STOPPED
                    ? service.overrides().whyDisabled().summary()
                    : "no work needs the service";
        }
        if (instance.number() >= service.wanted()) {
            return "the service has shrunk to " + Counts.of(service.wanted(), "instance");
        }
        if (instance.starting()) {
            return whyOutdated(map, service, instance);
        }
        if (dependants.hasStaleAddress(map.get(instance.work()))
                && service.instances().stream()
                        .anyMatch(other -> other.number() == instance.number() && waitsForResources(map, other))) {
            return "a service that it needs has moved, and its successor needs its room";
        }
        return service.serving().stream()
                .filter(other ->
                        other.number() == instance.number() && other.work().compareTo(instance.work()) > 0)
                .map(successor -> "work " + successor.work() + " has taken its place")
                .findFirst()
                .orElse(null);
    }

    /** A number is given again only once its last instance has gone, since the two may conflict. */
    public Service startMissing(OrMap map, Service before) {
        Service service = before;
        for (int number = 0; number < before.wanted() && mayStart(service); number++) {
            if (countWithNumber(service, number) == 0) {
                service = instances.start(map, service, number);
            }
        }
        return mayStart(service) && mayReplace(map, service) ? replaceOne(map, service) : service;
    }

    /** An instance that gets no share may wait for good, and holds up only what could leave the service with none. */
    private static boolean mayReplace(OrMap map, Service service) {
        boolean careful = service.exclusive() || service.revisions().rolling();
        return service.instances().stream()
                .allMatch(instance -> instance.serving()
                        || (!careful
                                && waitsForResources(map, instance)
                                && countWithNumber(service, instance.number()) == 1));
    }

    private static boolean waitsForResources(OrMap map, ServiceInstance instance) {
        return instance.starting()
                && InstanceLauncher.processOf(map, instance).isEmpty()
                && !map.get(instance.work()).status().waiting().isEmpty();
    }

    private static long countWithNumber(Service service, int number) {
        return service.instances().stream()
                .filter(instance -> instance.number() == number)
                .count();
    }

    private boolean mayStart(Service service) {
        return service.enabled()
                && !service.overrides().held()
                && !clock.instant().isBefore(service.failures().notBefore())
                && dependants
                        .worstOf(service.template().needs())
                        .filter(need -> need.outlook() != ServiceAvailability.Outlook.COMING)
                        .isEmpty();
    }

    private Service replaceOne(OrMap map, Service service) {
        for (ServiceInstance instance : service.serving()) {
            String why = whyOutdated(map, service, instance);
            if (why != null) {
                return service.exclusive()
                        ? instances.stop(map, service, instance, why)
                        : instances.start(map, service, instance.number());
            }
        }
        return service;
    }

    private @Nullable String whyOutdated(OrMap map, Service service, ServiceInstance instance) {
        if (instance.revision() != service.template().revision()) {
            return "the service was changed";
        }
        if (dependants.hasStaleAddress(map.get(instance.work()))) {
            return "a service that it needs has moved";
        }
        return InstanceLauncher.processOf(map, instance)
                .flatMap(process -> map.find(process.node()))
                .filter(SchedulerNode::drained)
                .map(node -> "node " + node.name() + " is being drained")
                .orElse(null);
    }
}
