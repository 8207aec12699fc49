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

/** A framework that has not ended, with what is known of it only until the head stops. */
final class Framework {
    final WorkId work;
    final FrameworkId id;
    final UserName user;
    final Filters filters = new Filters();
    final Map<OfferId, Offer> offers = new LinkedHashMap<>();
    final DemandEstimator demand;
    private final FrameworkContext context;
    FrameworkInfo info;
    private State state = MesosFrameworkLifecycle.FRAMEWORK.initial();
    private @Nullable EventStream stream;

    /** When it is removed, if it is disconnected. */
    Instant deadline = Instant.MAX;

    Framework(FrameworkContext context, Work work, FrameworkInfo info) {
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
        take(MesosFrameworkLifecycle.Event.SUBSCRIBE);
        stream = opened;
    }

    /** If the event ends its subscription, its stream ends with the commit. */
    void take(MesosFrameworkLifecycle.Event event) {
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
    Set<NodeName> shunnedFor(Resources size) {
        return withOffers(filters.against(size));
    }

    Set<NodeName> withOffers(Stream<NodeName> nodes) {
        return Stream.concat(
                        nodes,
                        offers.values().stream().map(offer -> offer.node().name()))
                .collect(toSet());
    }

    void tell(Event event) {
        if (connected()) {
            EventStream current = stream();
            context.afterCommit(() -> current.send(event));
        }
    }

    /** An update that is sent once, and wants no acknowledgement. */
    void tell(TaskId task, @Nullable NodeName node, TaskStatus.Verdict verdict) {
        tell(new Event.Update(new TaskStatus(task, node, verdict, context.now(), null)));
    }
}
