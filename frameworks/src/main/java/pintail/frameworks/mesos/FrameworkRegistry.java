package pintail.frameworks.mesos;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.RecordStore;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Completion;

/** The frameworks that have not ended: their subscriptions, their failover and their removal. */
final class FrameworkRegistry {
    /** The least time that a framework has to come back to a head that has restarted. */
    static final Duration RESTART_GRACE = Duration.ofMinutes(5);

    static final int MAX_STREAMS_PER_USER = 50;
    private static final int MAX_PER_USER = 200;

    private final SortedMap<WorkId, MesosFramework> frameworks = new TreeMap<>();
    private final FrameworkContext context;
    private final Offers offers;
    private final RecordStore<FrameworkInfo> store;

    FrameworkRegistry(FrameworkContext context, Offers offers) {
        this.context = context;
        this.offers = offers;
        this.store = context.store("mesos-framework", FrameworkInfo.class);
        new TreeMap<>(store.all())
                .forEach((id, info) -> new FrameworkId(id)
                        .workIn(context.map())
                        .ifPresentOrElse(work -> recover(work, info), () -> store.remove(id)));
    }

    private void recover(Work work, FrameworkInfo info) {
        MesosFramework framework = new MesosFramework(context, work, info);
        frameworks.put(work.id(), framework);
        context.ask(work.id(), List.of());
        context.map().processesOf(work.id()).stream()
                .filter(WorkProcess::offer)
                .forEach(share -> context.release(share.id(), ""));
        disconnect(framework, Collections.max(List.of(info.failoverTimeout(), RESTART_GRACE)));
    }

    Collection<MesosFramework> all() {
        return Collections.unmodifiableCollection(frameworks.values());
    }

    Optional<MesosFramework> find(WorkId work) {
        return Optional.ofNullable(frameworks.get(work));
    }

    Optional<MesosFramework> find(FrameworkId id) {
        return id.workIn(context.map()).flatMap(work -> find(work.id()));
    }

    MesosFramework register(Work draft, Subscription subscription, EventStream stream) {
        if (context.closing()) {
            throw Refusal.unavailable("the cluster is shutting down");
        }
        requireStreamFor(draft.user());
        if (ofUser(draft.user()).count() >= MAX_PER_USER) {
            throw Refusal.conflict(
                    draft.user() + " has " + MAX_PER_USER + " Mesos frameworks: end some with `ducc cancel`");
        }
        MesosFramework framework = new MesosFramework(context, context.create(draft), subscription.frameworkInfo());
        frameworks.put(framework.work, framework);
        connect(framework, subscription, stream);
        return framework;
    }

    void failOver(MesosFramework framework, Subscription subscription, EventStream stream) {
        if (!subscription.frameworkInfo().role().equals(framework.info.role())) {
            throw Refusal.invalid("the framework's role is " + framework.info.role() + ", and cannot change");
        }
        if (!framework.connected()) {
            requireStreamFor(framework.user);
        }
        framework.send(new MesosEvent.FinalError("Framework failed over"));
        dropStream(framework);
        framework.filters.lift();
        framework.demand.revived();
        connect(framework, subscription, stream);
    }

    private Stream<MesosFramework> ofUser(UserName user) {
        return all().stream().filter(framework -> framework.user.equals(user));
    }

    private void requireStreamFor(UserName user) {
        if (ofUser(user).filter(MesosFramework::connected).count() >= MAX_STREAMS_PER_USER) {
            throw Refusal.unavailable(user + " already has " + MAX_STREAMS_PER_USER + " subscribed frameworks");
        }
    }

    private void connect(MesosFramework framework, Subscription subscription, EventStream stream) {
        framework.info = subscription.frameworkInfo();
        framework.subscribe(stream);
        if (subscription.suppressed()) {
            framework.apply(MesosFrameworkLifecycle.Event.SUPPRESS);
        }
        framework.deadline = Instant.MAX;
        store.put(framework.id.value(), framework.info);
        framework.send(new MesosEvent.Subscribed(framework.id));
        describe(framework);
    }

    void suppress(MesosFramework framework, boolean suppressed) {
        framework.apply(suppressed ? MesosFrameworkLifecycle.Event.SUPPRESS : MesosFrameworkLifecycle.Event.REVIVE);
        describe(framework);
    }

    private void dropStream(MesosFramework framework) {
        framework.apply(MesosFrameworkLifecycle.Event.DISCONNECT);
        offers.rescindWhere(framework, offer -> true);
    }

    private void disconnect(MesosFramework framework, Duration timeout) {
        dropStream(framework);
        framework.deadline = context.now().plus(timeout);
        describe(framework);
    }

    private void describe(MesosFramework framework) {
        String note = switch (framework.state()) {
            case SUBSCRIBED -> "subscribed in role " + framework.info.role();
            case SUPPRESSED -> "subscribed in role " + framework.info.role() + ", and wants no offers";
            case DISCONNECTED ->
                "disconnected; it ends at " + framework.deadline.truncatedTo(ChronoUnit.SECONDS)
                        + " unless it subscribes again";
            case REMOVED -> "";
        };
        context.describe(framework.work, framework.info.url(), null, note);
    }

    /** Notices the streams that have broken, and ends the frameworks that have stayed away for too long. */
    void checkConnections() {
        for (MesosFramework framework : all()) {
            if (framework.connected() && !framework.stream().isOpen()) {
                disconnect(framework, framework.info.failoverTimeout());
            }
            if (!context.now().isBefore(framework.deadline)) {
                context.end(
                        framework.work,
                        WorkOutcome.of(
                                Completion.CanceledBySystem, "it did not subscribe again within its failover timeout"));
            }
        }
    }

    /** A framework that asked for it is told nothing more. */
    void tearDown(MesosFramework framework) {
        dropStream(framework);
        context.end(framework.work, WorkOutcome.of(Completion.EndOfJob, "it tore itself down"));
    }

    void remove(MesosFramework framework, WorkOutcome outcome) {
        framework.send(new MesosEvent.FinalError(
                MesosPlugin.REMOVED + ": " + (outcome.reason().isEmpty() ? outcome.completion() : outcome.reason())));
        framework.apply(MesosFrameworkLifecycle.Event.WORK_ENDED);
        offers.rescindWhere(framework, offer -> true);
        describe(framework);
        frameworks.remove(framework.work);
        store.remove(framework.id.value());
    }
}
