package pintail.frameworks.mesos;

import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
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
    boolean suppressed;

    /** Null while it is disconnected. */
    @Nullable
    EventStream stream;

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

    boolean connected() {
        return stream != null;
    }

    boolean wantsOffers() {
        return connected() && !suppressed;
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
        EventStream current = stream;
        if (current != null) {
            context.afterCommit(() -> current.send(event));
        }
    }

    /** An update that is sent once, and wants no acknowledgement. */
    void tell(TaskId task, @Nullable NodeName node, TaskStatus.Verdict verdict) {
        tell(new Event.Update(new TaskStatus(task, node, verdict, context.now(), null)));
    }
}
