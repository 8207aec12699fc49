package pintail.servicesmanager.registry;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import pintail.protocol.UserName;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.service.ServiceId;
import pintail.protocol.service.ServiceName;
import pintail.protocol.text.Refusal;

/** The services in the writer's memory. It remembers which are not saved yet. */
public final class ServiceRegistry {
    private static final int MAX_SERVICES = 1000;

    private final SortedMap<ServiceName, Service> services = new TreeMap<>();
    private final Set<ServiceName> unsaved = new TreeSet<>();
    private final List<ServiceId> removed = new ArrayList<>();
    private final ServiceStore store;
    private long lastId;

    /** No new service gets an id below {@code firstId}. */
    public ServiceRegistry(ServiceStore store, long firstId) {
        this.store = store;
        ServiceStore.Loaded loaded = store.load();
        loaded.services().forEach(service -> services.put(service.name(), service));
        lastId = Math.max(loaded.lastId(), firstId - 1);
    }

    public Optional<Service> find(ServiceName name) {
        return Optional.ofNullable(services.get(name));
    }

    public List<Service> all() {
        return List.copyOf(services.values());
    }

    public Service add(ServiceName name, UserName owner, ScalingPolicy policy, Revisions revisions) {
        if (name.variable().equals(InstanceSpec.NUMBER_VARIABLE)) {
            throw Refusal.invalid(
                    "a service cannot be named " + name + ": " + name.variable() + " holds an instance's number");
        }
        for (Service other : services.values()) {
            if (other.name().variable().equals(name.variable())) {
                throw Refusal.conflict(other.title() + " is registered already, by " + other.owner()
                        + (other.name().equals(name) ? "" : ", and both would be found in " + name.variable()));
            }
        }
        if (services.size() >= MAX_SERVICES) {
            throw Refusal.conflict("the cluster has " + MAX_SERVICES + " services, which is the most");
        }
        refuseCycle(name, revisions.allNeeds());
        Service service = Service.registered(new ServiceId(++lastId), name, owner, policy, revisions);
        put(service);
        return service;
    }

    /** Searches by breadth, so that the cycle that it names is a shortest one. */
    public void refuseCycle(ServiceName name, List<ServiceName> needs) {
        Map<ServiceName, ServiceName> neededBy = new HashMap<>();
        Deque<ServiceName> open = new ArrayDeque<>(List.of(name));
        while (!open.isEmpty() && !neededBy.containsKey(name)) {
            ServiceName next = open.remove();
            for (ServiceName needed : next.equals(name) ? needs : needsOf(next)) {
                if (neededBy.putIfAbsent(needed, next) == null) {
                    open.add(needed);
                }
            }
        }
        if (neededBy.containsKey(name)) {
            Deque<String> cycle = new ArrayDeque<>(List.of(name.value()));
            ServiceName link = name;
            do {
                link = requireNonNull(neededBy.get(link));
                cycle.push(link.value());
            } while (!link.equals(name));
            throw Refusal.invalid(
                    "the services would wait for each other in a cycle: " + String.join(" needs ", cycle));
        }
    }

    private List<ServiceName> needsOf(ServiceName name) {
        return find(name).map(service -> service.revisions().allNeeds()).orElse(List.of());
    }

    public void put(Service service) {
        if (!service.equals(services.put(service.name(), service))) {
            unsaved.add(service.name());
        }
    }

    public void remove(Service service) {
        services.remove(service.name());
        unsaved.remove(service.name());
        removed.add(service.id());
    }

    /** What saves all that has changed since the last call. */
    public Optional<Runnable> takeWrites() {
        List<Service> changed =
                unsaved.stream().flatMap(name -> find(name).stream()).toList();
        List<ServiceId> gone = List.copyOf(removed);
        unsaved.clear();
        removed.clear();
        return changed.isEmpty() && gone.isEmpty()
                ? Optional.empty()
                : Optional.of(() -> store.save(changed, gone, lastId));
    }
}
