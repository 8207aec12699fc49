package pintail.provisioner.profiles.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import pintail.protocol.text.Refusal;

/** Puts the nodes that a root reaches in order. */
public final class Traversal {
    private Traversal() {}

    /** {@code graph} has only the host's links, and only the edges that lead from {@code root}. */
    public static List<String> of(Graph graph, String root) {
        Set<String> collected = new TreeSet<>(sort(graph.edges(), Set.of(root), Comparator.naturalOrder(), "edges"));
        Set<String> early = Graph.reach(Graph.HEAD, graph.orders(), Link::to, Link::from);
        Set<String> late = Graph.reach(Graph.TAIL, graph.orders(), Link::from, Link::to);
        Comparator<String> preference = Comparator.<String>comparingInt(
                        name -> early.contains(name) ? 0 : late.contains(name) ? 2 : 1)
                .thenComparing(Comparator.naturalOrder());
        List<String> ordered = sort(graph.orders(), Set.of(Graph.HEAD, Graph.TAIL), preference, "orders");
        Set<String> unordered = new TreeSet<>(collected);
        ordered.forEach(unordered::remove);
        List<String> emitted = new ArrayList<>();
        for (String name : ordered) {
            if (name.equals(Graph.TAIL)) {
                emitted.addAll(unordered);
            } else if (collected.contains(name) && !name.equals(Graph.HEAD)) {
                emitted.add(name);
            }
        }
        return emitted;
    }

    private static List<String> sort(List<Link> links, Set<String> also, Comparator<String> preference, String kind) {
        Map<String, Integer> waiting = new HashMap<>();
        also.forEach(name -> waiting.put(name, 0));
        for (Link link : links) {
            waiting.putIfAbsent(link.from(), 0);
            waiting.merge(link.to(), 1, Integer::sum);
        }
        Map<String, List<Link>> leaving = links.stream().collect(Collectors.groupingBy(Link::from));
        PriorityQueue<String> ready = new PriorityQueue<>(preference);
        waiting.forEach((name, count) -> {
            if (count == 0) {
                ready.add(name);
            }
        });
        List<String> sorted = new ArrayList<>();
        while (!ready.isEmpty()) {
            String name = ready.remove();
            sorted.add(name);
            waiting.remove(name);
            for (Link link : leaving.getOrDefault(name, List.of())) {
                if (waiting.merge(link.to(), -1, Integer::sum) == 0) {
                    ready.add(link.to());
                }
            }
        }
        if (!waiting.isEmpty()) {
            throw cycle(
                    links.stream()
                            .filter(link -> waiting.containsKey(link.from()))
                            .toList(),
                    kind);
        }
        return sorted;
    }

    /** Each node that could not be sorted waits for another such node, so going backwards must come round. */
    private static Refusal cycle(List<Link> stuck, String kind) {
        Map<String, Link> entering = new HashMap<>();
        stuck.forEach(link -> entering.putIfAbsent(link.to(), link));
        Set<String> seen = new HashSet<>();
        String start = stuck.get(0).from();
        while (seen.add(start)) {
            start = requireNonNull(entering.get(start)).from();
        }
        Deque<Link> cycle = new ArrayDeque<>();
        do {
            cycle.push(requireNonNull(
                    entering.get(cycle.isEmpty() ? start : cycle.element().from())));
        } while (!cycle.element().from().equals(start));
        return cycle.getLast()
                .location()
                .fault("a cycle of " + kind + ": " + start
                        + cycle.stream()
                                .limit(20)
                                .map(link -> " -> " + link.to() + " ("
                                        + link.location().abbreviated() + ")")
                                .collect(Collectors.joining()));
    }
}
