package pintail.frameworks.applications;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import pintail.orchestrator.map.MapIndex;
import pintail.protocol.NodeName;
import pintail.protocol.work.Constraint;

/** The hosts and racks that a container should be on. If it may {@code relax}, the choice widens as it waits. */
record Locality(List<NodeName> hosts, List<String> racks, boolean relax) {
    static final String RACK = "rack";

    /** After each {@code delay}: its hosts, then its racks and theirs, then any node. An empty step is skipped. */
    List<Constraint> after(Duration waited, Duration delay, MapIndex map) {
        Set<String> near = new TreeSet<>(racks);
        if (relax) {
            hosts.forEach(host -> rackOf(host, map).ifPresent(near::add));
        }
        List<List<Constraint>> steps = new ArrayList<>();
        if (!hosts.isEmpty()) {
            steps.add(oneOf(Constraint.HOSTNAME, hosts.stream()));
        }
        if (!near.isEmpty()) {
            Predicate<NodeName> isNear =
                    node -> rackOf(node, map).filter(near::contains).isPresent();
            steps.add(
                    hosts.stream().allMatch(isNear)
                            ? oneOf(RACK, near.stream())
                            : oneOf(
                                    Constraint.HOSTNAME,
                                    Stream.concat(
                                            hosts.stream(),
                                            map.nodes().keySet().stream().filter(isNear))));
        }
        if (relax || steps.isEmpty()) {
            steps.add(List.of());
        }
        int last = steps.size() - 1;
        return steps.get(delay.isZero() ? last : (int) Math.max(0, Math.min(last, waited.dividedBy(delay))));
    }

    static Optional<String> rackOf(NodeName node, MapIndex map) {
        return map.find(node).map(machine -> machine.attributes().get(RACK));
    }

    private static List<Constraint> oneOf(String attribute, Stream<?> values) {
        return List.of(new Constraint(
                attribute, "=", values.map(Object::toString).distinct().collect(joining("|"))));
    }
}
