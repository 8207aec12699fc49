package pintail.frameworks.mesos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import pintail.frameworks.FrameworkContext;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.resourcemanager.view.SchedulerNode;

/** Makes offers of the shares that frameworks are granted, and takes them back. */
final class Offers {
    private final FrameworkContext context;
    private final PortAllocator ports;
    private final Duration timeout;

    Offers(FrameworkContext context, PortAllocator ports, Duration timeout) {
        this.context = context;
        this.ports = ports;
        this.timeout = timeout;
    }

    void changed(MesosFramework framework, List<WorkProcess> shares) {
        rescindWhere(framework, offer -> !isValid(offer));
        Set<ShareId> offered = framework.offers.values().stream()
                .flatMap(offer -> offer.shares().stream())
                .collect(toSet());
        List<WorkProcess> granted = shares.stream()
                .filter(share -> share.offer() && isVacant(share.id()) && !offered.contains(share.id()))
                .toList();
        if (!framework.wantsOffers()) {
            granted.forEach(share -> context.release(share.id(), ""));
        } else if (!granted.isEmpty()) {
            List<Offer> made = granted.stream()
                    .collect(groupingBy(WorkProcess::node, TreeMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .map(this::offerOf)
                    .toList();
            made.forEach(offer -> framework.offers.put(offer.id(), offer));
            framework.send(new MesosEvent.Offered(framework.id, framework.info.role(), made));
        }
    }

    private Offer offerOf(List<WorkProcess> shares) {
        SchedulerNode node = context.map().find(shares.get(0).node()).orElseThrow();
        return new Offer(
                OfferId.of(shares.get(0).id()),
                node,
                shares.stream().map(WorkProcess::id).toList(),
                Resources.sum(shares.stream().map(share -> share.placement().resources())),
                ports.holdForOffer(node),
                context.now(),
                shares.stream()
                        .anyMatch(share ->
                                requireNonNull(share.frameworkShare()).ask().equals(MesosAsks.SPECULATIVE)));
    }

    /** The map is asked, since a share may have been taken back earlier in this very commit. */
    boolean isValid(Offer offer) {
        return offer.shares().stream().allMatch(this::isVacant);
    }

    private boolean isVacant(ShareId id) {
        return context.map()
                .find(id)
                .filter(share -> share.wanted() && share.vacant())
                .isPresent();
    }

    /** Gives back whatever it still holds. */
    void close(MesosFramework framework, Offer offer) {
        framework.offers.remove(offer.id());
        ports.release(offer.node().name(), offer.ports());
        offer.shares().forEach(share -> context.release(share, ""));
    }

    void decline(MesosFramework framework, Offer offer, Duration time) {
        close(framework, offer);
        filter(framework, offer.node().name(), offer.resources(), time);
        framework.demand.refused(offer.resources(), context.now());
    }

    void filter(MesosFramework framework, NodeName name, Resources refused, Duration time) {
        context.map()
                .find(name)
                .ifPresent(node -> framework.filters.add(
                        name, refused, MesosAsks.unusedOn(context.map(), name), context.now(), time));
    }

    void timeOut(MesosFramework framework, Offer offer) {
        decline(framework, offer, OfferFilters.DEFAULT);
        framework.send(new MesosEvent.Rescind(offer.id()));
    }

    void timeOutOld(MesosFramework framework) {
        Instant oldest = context.now().minus(timeout);
        framework.offers.values().stream()
                .filter(offer -> !offer.made().isAfter(oldest))
                .toList()
                .forEach(offer -> timeOut(framework, offer));
    }

    void rescindWhere(MesosFramework framework, Predicate<Offer> condition) {
        for (Offer offer : framework.offers.values().stream().filter(condition).toList()) {
            close(framework, offer);
            framework.send(new MesosEvent.Rescind(offer.id()));
        }
    }
}
