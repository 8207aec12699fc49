package pintail.servicesmanager;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.WorkId;
import pintail.protocol.api.HeldView;
import pintail.protocol.service.ServiceName;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.servicesmanager.registry.Service;

/** Lists and releases the work and the services that a restore holds back. It is for administrators. */
public final class RestoreHolds {
    private final MapWriter writer;
    private final ServicesManager manager;

    RestoreHolds(MapWriter writer, ServicesManager manager) {
        this.writer = writer;
        this.manager = manager;
    }

    public HeldView list(Caller caller) {
        caller.requireAdministrator("list what a restore holds");
        return writer.call(map -> viewOf(heldWork(map), heldServices()));
    }

    /** Answers with what it has released. Naming what is not held refuses the whole request. */
    public HeldView release(Caller caller, HeldView.Release order) {
        List<WorkId> ids = requireNonNullElse(order.work(), List.of());
        List<ServiceName> names = requireNonNullElse(order.services(), List.of());
        List<String> named = Stream.concat(
                        ids.stream().map(id -> "work " + id), names.stream().map(name -> "service " + name))
                .toList();
        caller.requireAdministrator("release "
                + (order.all() ? "all that a restore holds" : Texts.abridged(String.join(", ", named), 1000)));
        if (order.all() == !named.isEmpty()) {
            throw Refusal.invalid("give either all, or the work and the services to release");
        }
        return writer.call(map -> {
            List<Work> work = order.all() ? heldWork(map) : pick(heldWork(map), Work::id, ids, "work ");
            List<Service> services =
                    order.all() ? heldServices() : pick(heldServices(), Service::name, names, "service ");
            for (Work one : work) {
                map.put(one.with(one.status()
                        .withConditions(one.status().conditions().withHeld(false))
                        .withWaiting("")));
            }
            services.forEach(service ->
                    manager.reconciler().put(service.with(service.overrides().withHeld(false))));
            return viewOf(work, services);
        });
    }

    private static <K, T> List<T> pick(List<T> held, Function<T, K> key, List<K> wanted, String noun) {
        Map<K, T> byKey = held.stream().collect(toMap(key, one -> one));
        return wanted.stream()
                .distinct()
                .map(one -> Optional.ofNullable(byKey.get(one))
                        .orElseThrow(() -> Refusal.conflict(noun + one + " is not held")))
                .toList();
    }

    private static List<Work> heldWork(OrMap map) {
        return map.works().values().stream()
                .filter(work -> work.active() && work.status().conditions().held())
                .toList();
    }

    private List<Service> heldServices() {
        return manager.reconciler().registry().all().stream()
                .filter(service -> service.overrides().held())
                .toList();
    }

    private static HeldView viewOf(List<Work> work, List<Service> services) {
        return new HeldView(
                work.stream()
                        .map(one -> new HeldView.Entry(one.id(), one.spec().kind(), one.isSchedule(), one.user()))
                        .toList(),
                services.stream().map(Service::name).toList());
    }
}
