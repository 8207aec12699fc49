package pintail.servicesmanager;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.MapWriter;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.map.WorkSpec;
import pintail.orchestrator.validation.Options;
import pintail.protocol.Refusal;
import pintail.protocol.UserName;
import pintail.protocol.api.ServiceView;
import pintail.protocol.api.WorkOption;
import pintail.protocol.service.ServiceId;
import pintail.protocol.service.ServiceName;
import pintail.protocol.service.StartMode;
import pintail.protocol.units.Counts;
import pintail.servicesmanager.publication.ServiceCatalog;
import pintail.servicesmanager.registry.Ban;
import pintail.servicesmanager.registry.Blueprint;
import pintail.servicesmanager.registry.Cause;
import pintail.servicesmanager.registry.Changes;
import pintail.servicesmanager.registry.Failures;
import pintail.servicesmanager.registry.Revisions;
import pintail.servicesmanager.registry.Rules;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.Switches;

/** Takes users' requests about services. It checks them on the caller's thread, not the writer's. */
public final class ServiceController {
    private final MapWriter writer;
    private final ServicesManager manager;
    private final ServiceCatalog catalog;
    private final Validation validation;
    private final Runnable requireOpen;
    private volatile Consumer<ServiceId> requireMayRun = service -> {};

    interface Validation {
        WorkSpec instance(UserName owner, ServiceName service, Options options);
    }

    ServiceController(
            MapWriter writer,
            ServicesManager manager,
            ServiceCatalog catalog,
            Validation validation,
            Runnable requireOpen) {
        this.writer = writer;
        this.manager = manager;
        this.catalog = catalog;
        this.validation = validation;
        this.requireOpen = requireOpen;
    }

    /** Lets a framework refuse that its own service is enabled or started. The check runs on the writer's thread. */
    public void checkBeforeEnabling(Consumer<ServiceId> check) {
        requireMayRun = check;
    }

    public RestoreHolds holds() {
        return new RestoreHolds(writer, manager);
    }

    public ServiceCatalog catalog() {
        return catalog;
    }

    /** A process that has heard no answer may repeat its request. */
    public ServiceView register(Caller caller, Options given) {
        ServiceName name = given.parsed(WorkOption.NAME, ServiceName::new)
                .orElseThrow(() -> Refusal.invalid("the service's name is missing"));

        Options options =
                given.without(Rules.OPTIONS).without(caller.acting() ? EnumSet.of(WorkOption.INHERITED_ENV) : Set.of());
        Revisions revisions = Revisions.first(options.toJson(), validation.instance(caller.user(), name, options));
        Rules rules = Rules.read(given, revisions.current().scaledByPinger());
        requireOnePinger(rules, revisions.current());
        requireOpen.run();
        if (caller.acting()) {
            caller.note("register service " + name);
        }
        writer.run(map -> {
            Steward steward = manager.steward();
            steward.put(steward.registry()
                    .find(name)
                    .filter(known -> given.has(WorkOption.SUBMITTER_PID)
                            && known.owner().equals(caller.user())
                            && known.rules().equals(rules)
                            && known.revisions().equals(revisions))
                    .orElseGet(() -> steward.registry().add(name, caller.user(), rules, revisions)));
        });
        return catalog.view(catalog.get(name.value()), caller);
    }

    private static void requireOnePinger(Rules rules, Blueprint blueprint) {
        if (blueprint.instance().pingOnly() && rules.size().most() > 1) {
            throw Refusal.invalid("a ping-only service runs elsewhere, so it has one instance: the one that checks it");
        }
    }

    public ServiceView modify(Caller caller, String reference, Options changes) {
        Service seen = catalog.get(reference).service();
        Set<WorkOption> named = EnumSet.noneOf(WorkOption.class);
        named.addAll(changes.present());
        named.addAll(changes.nulls());
        caller.requireManager(
                seen.owner(),
                named.contains(WorkOption.ADMINISTRATORS)
                        ? List.of()
                        : seen.rules().administrators(),
                named.stream().map(WorkOption::key).collect(joining(", ", "change [", "] of")),
                seen.title());
        if (named.isEmpty()) {
            throw Refusal.invalid("nothing to change: give an option or a command");
        }
        changes.forbid(
                EnumSet.of(WorkOption.NAME, WorkOption.INHERITED_ENV), "cannot change: register another service");

        Blueprint draft = Rules.OPTIONS.containsAll(named) ? seen.blueprint() : redrawn(seen, changes);
        Rules rules = seen.rules().changedBy(changes, draft.scaledByPinger());
        requireOnePinger(rules, draft);
        return change(caller, seen, service -> {
            if (!service.rules().equals(seen.rules()) || !service.blueprint().equals(seen.blueprint())) {
                throw Refusal.conflict(service.title() + " has just been changed: look at it, and try again");
            }
            Revisions revisions = Rules.OPTIONS.containsAll(named)
                    ? service.revisions()
                    : service.revisions()
                            .next(
                                    draft.options(),
                                    draft.spec(),
                                    !service.serving().isEmpty());
            manager.steward().registry().refuseCycle(service.name(), revisions.allNeeds());
            Switches switches = named.contains(WorkOption.MODE)
                            || rules.mode() != service.rules().mode()
                    ? inMode(service, rules.mode())
                    : service.switches();
            return service.with(rules)
                    .with(revisions)
                    .with(
                            named.contains(WorkOption.INSTANCES)
                                            || !rules.size()
                                                    .equals(service.rules().size())
                                    ? switches.withCount(null)
                                    : switches);
        });
    }

    private Blueprint redrawn(Service service, Options changes) {
        Options options = Changes.applied(Options.of(service.blueprint().options()), changes)
                .without(Rules.OPTIONS);
        return new Blueprint(0, options.toJson(), validation.instance(service.owner(), service.name(), options));
    }

    /** A service that is up stays so: until it is stopped if it is now manual, and for its linger if on demand. */
    private static Switches inMode(Service service, StartMode mode) {
        boolean up = service.wanted() > 0;
        Switches switches = service.switches().withStarted(up && mode == StartMode.MANUAL);
        return up && mode == StartMode.ON_DEMAND ? switches.withUse(true, null) : switches;
    }

    /** Enables it too. Without {@code more}, it gets its registered number of instances. */
    public ServiceView start(Caller caller, String reference, @Nullable Integer more) {
        return change(caller, managed(caller, reference, "start"), service -> {
            Integer count = more == null ? null : service.wanted() + counted(more);
            int most = service.blueprint().instance().pingOnly() ? 1 : Rules.MOST_INSTANCES;
            if (count != null && count > most) {
                throw Refusal.invalid(service.title() + " can have at most " + Counts.of(most, "instance"));
            }
            Service enabled = enabled(service);
            return enabled.with(enabled.switches().withStarted(true).withCount(count));
        });
    }

    /** Stopping all its instances disables it, or its dependants would start it again at once. */
    public ServiceView stop(Caller caller, String reference, @Nullable Integer fewer) {
        return change(caller, managed(caller, reference, "stop"), service -> {
            int left = fewer == null ? 0 : service.wanted() - counted(fewer);
            return service.with(
                    left > 0
                            ? service.switches().withCount(left)
                            : service.switches()
                                    .stopped("it was stopped by "
                                            + caller.origin().actor()));
        });
    }

    private static int counted(int instances) {
        if (instances < 1 || instances > Rules.MOST_INSTANCES) {
            throw Refusal.invalid("instances must be from 1 to " + Rules.MOST_INSTANCES);
        }
        return instances;
    }

    public ServiceView enable(Caller caller, String reference) {
        return change(caller, managed(caller, reference, "enable"), this::enabled);
    }

    private Service enabled(Service service) {
        requireMayRun.accept(service.id());
        return service.with(service.switches().withBan(null)).with(Failures.NONE);
    }

    /** An earlier reason stands. */
    public ServiceView disable(Caller caller, String reference) {
        Ban ban = new Ban(Ban.Kind.DISABLED, Cause.of(caller.origin().actor() + " has forbidden new instances"));
        return change(
                caller,
                managed(caller, reference, "disable"),
                service -> service.with(service.switches()
                        .withBan(requireNonNullElse(service.switches().ban(), ban))));
    }

    /** Answers with the service as it last was. */
    public ServiceView unregister(Caller caller, String reference) {
        Service seen = managed(caller, reference, "unregister");
        ServiceView last = catalog.view(catalog.get(reference), caller);
        writer.run(map -> manager.steward()
                .remove(
                        map,
                        current(seen),
                        "the service was unregistered by " + caller.origin().actor()));
        return last;
    }

    private Service managed(Caller caller, String reference, String verb) {
        Service service = catalog.get(reference).service();
        caller.requireManager(service.owner(), service.rules().administrators(), verb, service.title());
        return service;
    }

    private ServiceView change(Caller caller, Service seen, UnaryOperator<Service> change) {
        writer.run(map -> manager.steward().put(change.apply(current(seen))));
        return catalog.view(catalog.get(seen.name().value()), caller);
    }

    /** The name may have passed to another's service since the caller's rights were checked. */
    private Service current(Service seen) {
        return manager.steward()
                .registry()
                .find(seen.name())
                .filter(service -> service.id().equals(seen.id()))
                .orElseThrow(() -> Refusal.notFound(seen.title() + " has just been unregistered"));
    }
}
