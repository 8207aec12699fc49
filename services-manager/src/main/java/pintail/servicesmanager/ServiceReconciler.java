package pintail.servicesmanager;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.InstanceWorkload;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.ServiceName;
import pintail.protocol.state.Settings;
import pintail.servicesmanager.dependants.Dependants;
import pintail.servicesmanager.dependants.ServiceAvailability;
import pintail.servicesmanager.instances.HealthCheckEvaluator;
import pintail.servicesmanager.instances.InstanceFailurePolicy;
import pintail.servicesmanager.instances.InstanceLauncher;
import pintail.servicesmanager.instances.ReplicaController;
import pintail.servicesmanager.publication.ServiceCatalog;
import pintail.servicesmanager.publication.ServiceSnapshot;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;
import pintail.servicesmanager.registry.ServiceOverrides;
import pintail.servicesmanager.registry.ServiceRegistry;

/**
 * Brings services, their instances and the work that needs them to their wanted state, within each commit. It is for
 * the writer's thread, and for one load of the map.
 */
final class ServiceReconciler {
    /** By then the head has stopped, unless the shutdown was given up. */
    private static final Duration SHUTDOWN = Duration.ofMinutes(1);

    private static final int USERS_SHOWN = 100;

    private final TreeSet<ServiceName> dirtyServices = new TreeSet<>();
    private final SortedSet<WorkId> dirtyDependants = new TreeSet<>();
    private final Set<ServiceName> unpublished = new TreeSet<>();
    private final ServiceRegistry registry;
    private final InstanceLauncher instances;
    private final Dependants dependants;
    private final InstanceFailurePolicy failurePolicy;
    private final HealthCheckEvaluator healthChecks;
    private final ReplicaController replicas;
    private final InstantSource clock;
    private Instant closedUntil = Instant.EPOCH;

    ServiceReconciler(
            OrMap map, ServiceRegistry registry, InstanceLauncher instances, Settings settings, InstantSource clock) {
        this.registry = registry;
        this.instances = instances;
        this.clock = clock;
        dependants = new Dependants(instances.accounting(), settings);
        failurePolicy = new InstanceFailurePolicy(instances, dependants, clock);
        healthChecks = new HealthCheckEvaluator(instances, failurePolicy, settings, clock);
        replicas = new ReplicaController(instances, dependants, clock);
        map.works().values().forEach(this::onWorkChanged);
        registry.all().forEach(service -> put(wasCancelled(map, service) ? withoutLinger(service) : service));
        registry.all()
                .forEach(service -> dependants.updateAvailability(
                        service.name(), ServiceAvailability.of(service, Optional.empty(), map)));
    }

    /** Only a start that is not warm ends an instance behind the registry's back. */
    private static boolean wasCancelled(OrMap map, Service service) {
        return service.instances().stream()
                .anyMatch(instance -> !instance.leaving()
                        && map.find(instance.work()).filter(Work::active).isEmpty());
    }

    /** After a shutdown or a cold start, no instance is started only to linger. */
    private static Service withoutLinger(Service service) {
        return service.with(
                service.overrides().withUse(false, service.overrides().lastUse()));
    }

    ServiceRegistry registry() {
        return registry;
    }

    void put(Service service) {
        registry.put(service);
        dirtyServices.add(service.name());
        updateNeeds(service.name(), service);
    }

    private void updateNeeds(ServiceName name, @Nullable Service service) {
        List<ServiceName> needs = Optional.ofNullable(service)
                .filter(present -> present.wanted() > 0 && present.enabled())
                .map(present -> present.template().needs())
                .orElse(List.of());
        dirtyServices.addAll(dependants.updateNeeds(name, needs));
    }

    void remove(OrMap map, Service service, String why) {
        service.instances().forEach(instance -> instances.stop(map, service, instance, why));
        registry.remove(service);
        dirtyServices.add(service.name());
    }

    void onReport(OrMap map, ShareId sidecar, InstanceReport report) {
        WorkProcess process = map.find(sidecar).filter(WorkProcess::wanted).orElse(null);
        Service service = map.find(sidecar.work())
                .flatMap(work -> work.spec().as(InstanceWorkload.class))
                .flatMap(instance -> registry.find(instance.service()))
                .orElse(null);
        if (process != null && service != null) {
            service.instance(sidecar.work())
                    .ifPresent(instance -> put(healthChecks.onReport(map, service, instance, process, report)));
        }
    }

    void tick(OrMap map, Predicate<WorkProcess> waitsForFiles) {
        registry.all().forEach(service -> put(healthChecks.tick(map, service, waitsForFiles)));
    }

    /** Services go before their dependants, so that work hears only of what holds when all is done. */
    void settle(OrMap map) {
        if (map.isShuttingDown()) {
            closedUntil = clock.instant().plus(SHUTDOWN);
            registry.all().forEach(service -> put(withoutLinger(service)));
        }
        while (true) {
            map.takeChangedWork().forEach(id -> map.find(id).ifPresent(this::onWorkChanged));
            if (!dirtyServices.isEmpty()) {
                settle(map, requireNonNull(dirtyServices.pollFirst()));
            } else if (!dirtyDependants.isEmpty()) {
                List<WorkId> due = List.copyOf(dirtyDependants);
                dirtyDependants.clear();
                due.forEach(id -> map.find(id).ifPresent(work -> dependants.reconcile(map, work)));
            } else {
                return;
            }
        }
    }

    private void onWorkChanged(Work work) {
        dirtyServices.addAll(dependants.updateUser(work));
        if (!work.spec().trigger().needs().isEmpty()) {
            dirtyDependants.add(work.id());
        }
        if (work.workload() instanceof InstanceWorkload instance) {
            dirtyServices.add(instance.service());
            if (work.completed()) {
                healthChecks.forget(work.id());
            }
        }
    }

    private void settle(OrMap map, ServiceName name) {
        Service service = registry.find(name).orElse(null);
        ServiceAvailability availability = null;
        if (service != null) {
            service = replicas.stopSurplus(map, withUse(failurePolicy.collectEnded(map, service)));
            service = clock.instant().isBefore(closedUntil) ? service : replicas.startMissing(map, service);
            registry.put(service);
            availability = ServiceAvailability.of(
                    service, dependants.worstOf(service.template().needs()), map);
        }
        updateNeeds(name, service);
        unpublished.add(name);
        if (dependants.updateAvailability(name, availability)) {
            dirtyDependants.addAll(dependants.usersOf(name));
            registry.all().stream()
                    .filter(other -> other.template().needs().contains(name))
                    .forEach(other -> dirtyServices.add(other.name()));
        }
    }

    /** A count that was asked for lasts until the service is next down. */
    private Service withUse(Service service) {
        ServiceOverrides overrides = service.overrides();
        if (dependants.needed(service.name())) {
            overrides = overrides.withUse(true, null);
        } else if (overrides.awake()) {
            Instant lastUse = requireNonNullElse(overrides.lastUse(), clock.instant());
            overrides =
                    overrides.withUse(lastUse.plus(service.policy().linger()).isAfter(clock.instant()), lastUse);
        }
        return service.with(service.with(overrides).wanted() == 0 ? overrides.withCount(null) : overrides);
    }

    /** Call it once all that was settled is durable. */
    void publishTo(ServiceCatalog catalog) {
        for (ServiceName name : unpublished) {
            registry.find(name)
                    .ifPresentOrElse(
                            service -> catalog.put(snapshotOf(service), healthChecks.takeRound(service)),
                            () -> catalog.remove(name));
        }
        unpublished.clear();
    }

    private ServiceSnapshot snapshotOf(Service service) {
        return new ServiceSnapshot(
                service,
                dependants.availabilityOf(service.name()),
                dependants.usersOf(service.name()).stream().limit(USERS_SHOWN).toList(),
                service.instances().stream().collect(Collectors.toMap(ServiceInstance::work, healthChecks::noteOn)));
    }

    /** Has each of these published again, or withdrawn if it is not registered. */
    void markDirty(Collection<ServiceName> names) {
        dirtyServices.addAll(names);
    }
}
