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
final class CandidateNodes {
    private final NodeIndex nodes;
    private final PendingWork asker;
    private final NodeTiers tiers;
    private final NodeScoring scoring;
    private final Set<NodeName> avoided;

    CandidateNodes(NodeIndex nodes, PendingWork asker, Role role, Instant now) {
        this.nodes = nodes;
        this.asker = asker;
        tiers = nodes.tiersOf(asker, role);
        scoring = role == Role.DRIVER
                ? NodeScoring.BESIDE_IMMOVABLES
                : asker.takesWholeNodes()
                        ? NodeScoring.SMALLEST
                        : asker.policy.pack() ? NodeScoring.PACK : NodeScoring.SPREAD;
        Set<NodeName> struck = asker.demand.backoff().avoidedAt(now).keySet();
        avoided = !struck.isEmpty()
                        && tiers.members(Resources.NONE).stream()
                                .anyMatch(
                                        capacity -> !asker.shuns(capacity.node()) && !struck.contains(capacity.node()))
                ? struck
                : Set.of();
    }

    boolean admits(NodeCapacity capacity) {
        return tiers.tierOf(capacity) != NodeTiers.RULED_OUT
                && !asker.shuns(capacity.node())
                && !avoided.contains(capacity.node());
    }

    /** The best that has {@code least} free and that {@code fits}. See {@link NodeTree#best}. */
    Optional<NodeCapacity> best(Resources least, boolean now, Predicate<NodeCapacity> fits) {
        return nodes.tree()
                .best(
                        new NodeTree.Wish(tiers, scoring, least, capacity -> admits(capacity) && fits.test(capacity)),
                        now);
    }

    /** A {@link RandomAccessSet#sample} of those that are large enough, with those of {@code others} that it admits, the best first. */
    List<NodeCapacity> sample(Resources least, int most, long draw, Supplier<Stream<NodeCapacity>> others) {
        List<NodeCapacity> all = tiers.members(least);
        return Stream.concat(
                        RandomAccessSet.sample(all, most, draw).stream(),
                        all.size() > most ? others.get() : Stream.empty())
                .filter(this::admits)
                .collect(Collectors.toMap(
                        NodeCapacity::bucket, capacity -> capacity, (one, same) -> one, LinkedHashMap::new))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(tiers::tierOf).thenComparingDouble(scoring::distaste))
                .toList();
    }
}
