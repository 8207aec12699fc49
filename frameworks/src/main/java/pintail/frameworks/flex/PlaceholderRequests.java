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
    record Room(NodeName node, Size free, Size reach) {}

    private PlaceholderRequests() {}

    /** Leaves out what fits in the room that there is, and what no NodeManager could ever grow to hold. */
    static List<Ask> asks(Map<Size, Long> demand, List<Room> rooms) {
        List<Size> free = new ArrayList<>(rooms.stream().map(Room::free).toList());
        List<Ask> asks = new ArrayList<>();
        demand.forEach((container, count) -> {
            long unmet = count;
            for (int place = 0; place < free.size(); place++) {
                long fitting = Math.min(unmet, container.timesIn(free.get(place)));
                free.set(place, free.get(place).minus(container.times(fitting)));
                unmet -= fitting;
            }
            List<Room> able =
                    rooms.stream().filter(room -> container.fitsIn(room.reach)).toList();
            long wanted = Math.min(
                    unmet,
                    able.stream()
                            .mapToLong(room -> container.timesIn(room.reach))
                            .sum());
            if (wanted > 0 && asks.size() < MAX_SIZES) {
                Constraint there = new Constraint(
                        Constraint.HOSTNAME,
                        "=",
                        able.stream().map(room -> room.node.value()).collect(joining("|")));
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
