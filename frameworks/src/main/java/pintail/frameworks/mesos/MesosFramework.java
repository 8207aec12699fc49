package pintail.frameworks.mesos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.mesos.MesosFrameworkLifecycle.State;
import pintail.orchestrator.map.Work;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;

/** A Mesos framework in the writer's memory: its subscription, its offers and its filters. None of that is stored. */
final class MesosFramework {
    final WorkId work;
    final FrameworkId id;
    final UserName user;
    final OfferFilters filters = new OfferFilters();
    final Map<OfferId, Offer> offers = new LinkedHashMap<>();
    final DemandEstimator demand;
    private final FrameworkContext context;
    FrameworkInfo info;
    private State state = MesosFrameworkLifecycle.FRAMEWORK.initial();
    private @Nullable EventStream stream;

    /** When it is removed, if it is disconnected. */
    Instant deadline = Instant.MAX;

    MesosFramework(FrameworkContext context, Work work, FrameworkInfo info) {
        this.context = context;
        this.work = work.id();
        this.id = FrameworkId.of(work);
        this.user = work.user();
        this.info = info;
        this.demand = new DemandEstimator(context.now());
    }

    State state() {
        return state;
    }

    boolean connected() {
        return state == State.SUBSCRIBED || state == State.SUPPRESSED;
    }

    boolean wantsOffers() {
        return state == State.SUBSCRIBED;
    }

    /** Only for a framework that is connected. */
    EventStream stream() {
        return requireNonNull(stream);
    }

    void subscribe(EventStream opened) {
        apply(MesosFrameworkLifecycle.Event.SUBSCRIBE);
        stream = opened;
    }

    /** If the event ends its subscription, its stream ends with the commit. */
    void apply(MesosFrameworkLifecycle.Event event) {
        state = MesosFrameworkLifecycle.FRAMEWORK.next(state, event);
        if (stream != null && !connected()) {
            context.afterCommit(stream::end);
            stream = null;
        }
    }

    boolean holdsOfferOf(Resources size) {
        return offers.values().stream().anyMatch(offer -> size.fitsIn(offer.resources()));
    }

    /** The nodes where it wants no claim of this size. */
    Set<NodeName> avoidedFor(Resources size) {
        return withOffers(filters.against(size));
    }

    Set<NodeName> withOffers(Stream<NodeName> nodes) {
        return Stream.concat(
                        nodes,
                        offers.values().stream().map(offer -> offer.node().name()))
                .collect(toSet());
    }

    void send(MesosEvent event) {
        if (connected()) {
            EventStream current = stream();
            context.afterCommit(() -> current.send(event));
        }
    }

    /** An update that is sent once, and wants no acknowledgement. */
    void send(TaskId task, @Nullable NodeName node, TaskStatus.Detail detail) {
        send(new MesosEvent.Update(new TaskStatus(task, node, detail, context.now(), null)));
    }
}
