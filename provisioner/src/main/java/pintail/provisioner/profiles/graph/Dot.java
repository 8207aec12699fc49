package pintail.provisioner.profiles.graph;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a graph for Graphviz. */
public final class Dot {
    private Dot() {}

    /** Shows {@code nodes}, the edges, and the orders among the nodes. Those that have no file are red. */
    public static String of(Graph graph, Set<String> nodes, Predicate<String> hasFile) {
        Set<String> lines = new LinkedHashSet<>();
        for (String node : new TreeSet<>(nodes)) {
            lines.add(quoted(node) + (hasFile.test(node) || isMarker(node) ? "" : " [color=red]"));
        }
        for (Link edge : graph.edges()) {
            String condition = edge.condition().toString();
            lines.add(arrow(edge) + (condition.isEmpty() ? "" : " [label=" + quoted(condition) + "]"));
        }
        for (Link order : graph.orders()) {
            if (Stream.of(order.from(), order.to()).allMatch(node -> nodes.contains(node) || isMarker(node))) {
                lines.add(arrow(order) + " [style=dashed, color=gray, constraint=false]");
            }
        }
        return lines.stream()
                .map(line -> "  " + line + ";\n")
                .collect(Collectors.joining("", "digraph profiles {\n  rankdir=LR;\n", "}\n"));
    }

    private static boolean isMarker(String node) {
        return node.equals(Graph.HEAD) || node.equals(Graph.TAIL);
    }

    private static String arrow(Link link) {
        return quoted(link.from()) + " -> " + quoted(link.to());
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
