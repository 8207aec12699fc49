package pintail.frameworks.flex;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import pintail.protocol.NodeName;
import pintail.protocol.work.Constraint;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.ProcessNeeds;

/** Turns the containers that YARN waits for into asks for placeholders. */
final class PlaceholderRequests {
    static final String ASK_PREFIX = "container of ";

    private static final int MAX_SIZES = 16;
    private static final int MAX_AT_ONCE = 1000;

    /**
     * One NodeManager that takes containers.
     *
     * @param free what it holds and does not use
     * @param reach how much more it could hold if its node had no other work; nothing if it cannot grow
     */
    record Capacity(NodeName node, YarnResources free, YarnResources reach) {}

    private PlaceholderRequests() {}

    /** Leaves out what fits in the capacity that there is, and what no NodeManager could ever grow to hold. */
    static List<Ask> asks(Map<YarnResources, Long> demand, List<Capacity> capacities) {
        List<YarnResources> free =
                new ArrayList<>(capacities.stream().map(Capacity::free).toList());
        List<Ask> asks = new ArrayList<>();
        demand.forEach((container, count) -> {
            long unmet = count;
            for (int place = 0; place < free.size(); place++) {
                long fitting = Math.min(unmet, container.timesIn(free.get(place)));
                free.set(place, free.get(place).minus(container.times(fitting)));
                unmet -= fitting;
            }
            List<Capacity> able = capacities.stream()
                    .filter(capacity -> container.fitsIn(capacity.reach))
                    .toList();
            long wanted = Math.min(
                    unmet,
                    able.stream()
                            .mapToLong(capacity -> container.timesIn(capacity.reach))
                            .sum());
            if (wanted > 0 && asks.size() < MAX_SIZES) {
                Constraint there = new Constraint(
                        Constraint.HOSTNAME,
                        "=",
                        able.stream().map(capacity -> capacity.node.value()).collect(joining("|")));
                asks.add(Ask.of(
                        ASK_PREFIX + container.resources(),
                        Ask.Kind.FAIR,
                        (int) Math.min(wanted, MAX_AT_ONCE),
                        new ProcessNeeds(container.resources(), List.of(there))));
            }
        });
        return asks;
    }
}
