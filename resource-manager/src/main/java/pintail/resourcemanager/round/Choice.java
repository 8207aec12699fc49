package pintail.resourcemanager.round;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.work.Role;

/** The nodes that one process may go to: in service, eligible, and not shunned or avoided. Work never avoids them all. */
final class Choice {
    private final Nodes nodes;
    private final Contender asker;
    private final Shortlist shortlist;
    private final Taste taste;
    private final Set<NodeName> avoided;

    Choice(Nodes nodes, Contender asker, Role role, Instant now) {
        this.nodes = nodes;
        this.asker = asker;
        shortlist = nodes.shortlistOf(asker, role);
        taste = role == Role.DRIVER
                ? Taste.BESIDE_IMMOVABLES
                : asker.takesWholeNodes() ? Taste.SMALLEST : asker.policy.pack() ? Taste.PACK : Taste.SPREAD;
        Set<NodeName> struck = asker.demand.caution().avoidedAt(now).keySet();
        avoided = !struck.isEmpty()
                        && shortlist.members(Resources.NONE).stream()
                                .anyMatch(offer -> !asker.shuns(offer.node()) && !struck.contains(offer.node()))
                ? struck
                : Set.of();
    }

    boolean admits(Offer offer) {
        return shortlist.tierOf(offer) != Shortlist.RULED_OUT
                && !asker.shuns(offer.node())
                && !avoided.contains(offer.node());
    }

    /** The best that has {@code least} free and that {@code fits}. See {@link NodeTree#best}. */
    Optional<Offer> best(Resources least, boolean now, Predicate<Offer> fits) {
        return nodes.tree()
                .best(new NodeTree.Wish(shortlist, taste, least, offer -> admits(offer) && fits.test(offer)), now);
    }

    /** A {@link Bag#sample} of those that are large enough, with those of {@code others} that it admits, the best first. */
    List<Offer> sample(Resources least, int most, long draw, Supplier<Stream<Offer>> others) {
        List<Offer> all = shortlist.members(least);
        return Stream.concat(Bag.sample(all, most, draw).stream(), all.size() > most ? others.get() : Stream.empty())
                .filter(this::admits)
                .collect(Collectors.toMap(Offer::room, offer -> offer, (one, same) -> one, LinkedHashMap::new))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(shortlist::tierOf).thenComparingDouble(taste::distaste))
                .toList();
    }
}
