package pintail.resourcemanager.classes;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;

/**
 * The content of a {@code ducc.classes}.
 *
 * @param defaults the name of each kind's default class
 * @param nodepools the first takes the hosts that none lists
 * @param allotments by user, the most bytes of memory that their non-preemptable work may hold
 */
public record Classes(
        SortedMap<String, SchedulingClass> classes,
        SortedMap<SchedulingClass.Kind, String> defaults,
        List<Nodepool> nodepools,
        SortedMap<String, Long> allotments) {
    /** If there is a class of this name, drivers run in its nodepool. */
    public static final String DRIVER_CLASS = "JobDriver";

    private static final String EVERY_NODE = "--default--";

    /** The classes that DUCC shipped. */
    public static Classes builtIn() {
        SortedMap<String, SchedulingClass> classes = new TreeMap<>();
        Map.of("background", 1, "low", 50, "normal", 100, "weekly", 100, "standalone", 150, "high", 200, "urgent", 400)
                .forEach((name, weight) ->
                        classes.put(name, builtIn(name, SchedulingClass.Kind.FAIR_SHARE, 10, weight)));
        Map.of("fixed", 5, "debug", 7)
                .forEach((name, priority) ->
                        classes.put(name, builtIn(name, SchedulingClass.Kind.FIXED_SHARE, priority, 100)));
        classes.put("reserve", builtIn("reserve", SchedulingClass.Kind.RESERVE, 1, 100));
        var defaults = Map.of(
                SchedulingClass.Kind.FAIR_SHARE,
                "normal",
                SchedulingClass.Kind.FIXED_SHARE,
                "fixed",
                SchedulingClass.Kind.RESERVE,
                "reserve");
        return new Classes(
                classes,
                new TreeMap<>(defaults),
                List.of(new Nodepool(EVERY_NODE, null, List.of(), null)),
                new TreeMap<>());
    }

    private static SchedulingClass builtIn(String name, SchedulingClass.Kind kind, int priority, int weight) {
        return new SchedulingClass(
                name, kind, priority, weight, EVERY_NODE, List.of(), new SchedulingClass.Growth(1, false), false);
    }

    public Optional<SchedulingClass> find(String name) {
        return Optional.ofNullable(classes.get(name));
    }

    /** The node's own nodepool, then each one above it. A list that names it counts before a pattern that matches. */
    public List<String> nodepoolsOf(NodeName node) {
        List<String> names = new ArrayList<>();
        Optional<Nodepool> pool = nodepools.stream()
                .filter(each -> each.names(node))
                .findFirst()
                .or(() -> nodepools.stream().filter(each -> each.matches(node)).findFirst())
                .or(() -> nodepools.stream().findFirst());
        while (pool.isPresent()) {
            names.add(pool.get().name());
            String parent = pool.get().parent();
            pool = nodepools.stream().filter(each -> each.name().equals(parent)).findFirst();
        }
        return names;
    }

    /** For a job under a debugger that asks for {@code name}, or for no class: it must not be preempted. */
    public String forDebugging(@Nullable String name) {
        String asked = requireNonNullElse(name, defaults.getOrDefault(SchedulingClass.Kind.FAIR_SHARE, ""));
        SchedulingClass found = classes.get(asked);
        if (name != null && (found == null || !found.preemptable())) {
            return name;
        }
        return Optional.ofNullable(found)
                .map(SchedulingClass::debug)
                .filter(debug -> find(debug).isPresent())
                .orElseGet(() -> defaults.getOrDefault(SchedulingClass.Kind.FIXED_SHARE, asked));
    }
}
