package pintail.resourcemanager;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pintail.protocol.Resources;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Sizes;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Machine;

/** Whether work could run even on an empty cluster. */
public final class Feasibility {
    private Feasibility() {}

    /** Why it never could, on the machines that the cluster has had so far. */
    public static Optional<String> obstacle(Demand demand, Collection<Machine> machines) {
        if (machines.isEmpty()) {
            return Optional.empty();
        }
        List<Resources> rooms = new ArrayList<>(machines.stream()
                .filter(machine -> machine.runsWorkOf(demand.user()))
                .map(Machine::capacity)
                .toList());
        if (rooms.isEmpty()) {
            return Optional.of(
                    "no node runs work of " + demand.user() + ": agents that are not root run only their owner's");
        }
        for (Map.Entry<String, Long> need : demand.each().amounts().entrySet()) {
            String resource = need.getKey();
            long most =
                    rooms.stream().mapToLong(room -> room.get(resource)).max().orElse(0);
            if (need.getValue() > most) {
                return Optional.of("no node is large enough: a process needs %s %s%s, and the largest node has %s"
                        .formatted(
                                resource,
                                Resources.format(resource, need.getValue()),
                                demand.driver() != null && resource.equals(Resources.MEMORY)
                                        ? " with Pintail's overhead"
                                        : "",
                                Resources.format(resource, most)));
            }
        }
        for (int process = 0; process < demand.appetite().least(); process++) {
            if (!take(rooms, demand.each())) {
                return Optional.of("the nodes have room for %s of %s, and it needs %d"
                        .formatted(
                                Counts.of(process, "process"),
                                demand.each(),
                                demand.appetite().least()));
            }
        }
        Resources driver = demand.driver();
        return driver == null || take(rooms, driver)
                ? Optional.empty()
                : Optional.of("no node has %s of memory for the job's driver, beside a process of %s"
                        .formatted(
                                Sizes.format(driver.memory()),
                                Sizes.format(demand.each().memory())));
    }

    private static boolean take(List<Resources> rooms, Resources need) {
        for (int node = 0; node < rooms.size(); node++) {
            if (need.fitsIn(rooms.get(node))) {
                rooms.set(node, rooms.get(node).minus(need));
                return true;
            }
        }
        return false;
    }
}
