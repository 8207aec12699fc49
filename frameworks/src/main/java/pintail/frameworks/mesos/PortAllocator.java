package pintail.frameworks.mesos;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import pintail.orchestrator.map.MapIndex;
import pintail.protocol.NodeName;
import pintail.protocol.node.Inventory;
import pintail.protocol.units.PortRanges;
import pintail.resourcemanager.view.SchedulerNode;

/** The ports that offers and tasks hold. Nodes that report one address are on one machine, and share its ports. */
final class PortAllocator {
    private final Map<NodeName, PortRanges> held = new HashMap<>();
    private final Map<String, Integer> nextByMachine = new HashMap<>();
    private final MapIndex map;
    private final PortRanges all;

    PortAllocator(MapIndex map, PortRanges all) {
        this.map = map;
        this.all = all;
    }

    /**
     * Half of those that are free, which leaves some for other offers. Each goes on from the last, so all get a turn.
     */
    PortRanges holdForOffer(SchedulerNode node) {
        String machine = machineOf(node);
        BitSet free = all.bits();
        held.forEach((other, ports) -> {
            if (map.find(other)
                    .filter(known -> machineOf(known).equals(machine))
                    .isPresent()) {
                free.andNot(ports.bits());
            }
        });
        BitSet taken = new BitSet();
        int next = nextByMachine.getOrDefault(machine, 0);
        for (int left = (free.cardinality() + 1) / 2; left > 0; left--) {
            int port = free.nextSetBit(free.nextSetBit(next) < 0 ? 0 : next);
            taken.set(port);
            next = port + 1;
        }
        nextByMachine.put(machine, next);
        PortRanges ports = PortRanges.of(taken);
        hold(node.name(), ports);
        return ports;
    }

    void hold(NodeName node, PortRanges ports) {
        held.merge(node, ports, PortRanges::plus);
    }

    void release(NodeName node, PortRanges ports) {
        held.computeIfPresent(node, (same, before) -> before.minus(ports));
        held.remove(node, PortRanges.NONE);
    }

    private static String machineOf(SchedulerNode node) {
        return node.inventory().attributes().getOrDefault(Inventory.ADDRESS, "");
    }
}
