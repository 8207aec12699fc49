package pintail.frameworks.mesos;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;

/**
 * The offers that one framework has declined, and for how long. As in Mesos, a filter does not keep a larger offer from
 * it.
 */
final class OfferFilters {
    static final Duration DEFAULT = Duration.ofSeconds(5);

    /** Nothing lifts a filter sooner, so that no framework can make the head spin. */
    static final Duration MIN_REFUSAL = Duration.ofMillis(250);

    private static final int MAX_PER_NODE = 8;

    private final Map<NodeName, List<Filter>> filters = new HashMap<>();

    /** {@code free} is all that the node had free, which a quota may have kept out of the offer. */
    private record Filter(Instant firmUntil, Instant until, Resources refused, Resources free) {}

    void add(NodeName node, Resources refused, Resources free, Instant now, Duration time) {
        List<Filter> ofNode = filters.computeIfAbsent(node, first -> new ArrayList<>());
        if (ofNode.size() == MAX_PER_NODE) {
            ofNode.remove(Collections.min(ofNode, Comparator.comparing(Filter::until)));
        }
        ofNode.add(new Filter(
                now.plus(MIN_REFUSAL), now.plus(time.compareTo(MIN_REFUSAL) < 0 ? MIN_REFUSAL : time), refused, free));
    }

    void lift() {
        filters.values()
                .forEach(ofNode -> ofNode.replaceAll(
                        filter -> new Filter(filter.firmUntil, filter.firmUntil, filter.refused, filter.free)));
    }

    void expire(Instant now) {
        filters.values().forEach(ofNode -> ofNode.removeIf(filter -> !filter.until.isAfter(now)));
        filters.values().removeIf(List::isEmpty);
    }

    /** The nodes where it has refused at least this much. */
    Stream<NodeName> against(Resources size) {
        return nodesWhere((node, filter) -> size.fitsIn(filter.refused));
    }

    /** The nodes that have nothing new to offer it. */
    Stream<NodeName> againstSpare(Instant now, Function<NodeName, Resources> unused) {
        return nodesWhere((node, filter) ->
                now.isBefore(filter.firmUntil) || unused.apply(node).fitsIn(filter.free));
    }

    private Stream<NodeName> nodesWhere(BiPredicate<NodeName, Filter> applies) {
        return filters.entrySet().stream()
                .filter(entry -> entry.getValue().stream().anyMatch(filter -> applies.test(entry.getKey(), filter)))
                .map(Map.Entry::getKey);
    }
}
