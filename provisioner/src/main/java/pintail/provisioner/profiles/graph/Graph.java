package pintail.provisioner.profiles.graph;

import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pintail.provisioner.profiles.condition.Condition;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.Text;
import pintail.provisioner.profiles.xml.XmlReader;

/** The edges and orders of all graph files. */
public record Graph(List<Link> edges, List<Link> orders) {
    public static final String HEAD = "HEAD";
    public static final String TAIL = "TAIL";
    private static final String GENERATOR = "kgen";
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.+-]*");

    /** Of edges and orders together. An element makes one for each pair of its ends. */
    private static final int MAX_LINKS = 100_000;

    public static Graph read(List<Path> files) {
        List<Link> edges = new ArrayList<>();
        List<Link> orders = new ArrayList<>();
        for (Path file : files) {
            Element graph = XmlReader.document(file, "graph");
            for (Element element : graph.children()) {
                int linksLeft = MAX_LINKS - edges.size() - orders.size();
                switch (element.name()) {
                    case "edge" -> edges.addAll(links(element, "from", "to", linksLeft));
                    case "order" -> orders.addAll(links(element, "head", "tail", linksLeft));
                    case "description", "copyright", "changelog" -> {}
                    default -> throw element.misplacedIn(graph);
                }
            }
        }
        return new Graph(List.copyOf(edges), List.copyOf(orders));
    }

    /** A Mac may save a letter and its accent as two characters, in a file's name or in its text. */
    public static String nodeName(String written) {
        return Normalizer.normalize(written, Normalizer.Form.NFC);
    }

    /** One end of a link, and the element that names it. */
    private record End(String name, Element element) {}

    private static List<Link> links(Element element, String first, String second, int linksLeft) {
        for (Element child : element.children()) {
            if (!child.name().equals(first) && !child.name().equals(second)) {
                throw child.misplacedIn(element);
            }
        }
        List<End> starts = ends(element, first);
        List<End> ends = ends(element, second);
        if (starts.isEmpty() && ends.isEmpty()) {
            throw element.location().fault("<" + element.name() + "> needs " + first + " and " + second);
        }
        if ((long) starts.size() * ends.size() > linksLeft) {
            throw element.location().fault("the graphs may have " + MAX_LINKS + " edges and orders in all");
        }
        List<Link> links = new ArrayList<>();
        for (End start : starts) {
            for (End end : ends) {
                Element[] sources = Stream.of(element, start.element, end.element)
                        .distinct()
                        .toArray(Element[]::new);
                if (element.name().equals("edge") || Arrays.stream(sources).allMatch(Graph::isForKickstarts)) {
                    links.add(new Link(
                            start.name, end.name, new Condition(sources), sources[sources.length - 1].location()));
                }
            }
        }
        return links;
    }

    private static boolean isForKickstarts(Element order) {
        return order.attribute("gen").map(Text::toString).orElse(GENERATOR).equals(GENERATOR);
    }

    private static List<End> ends(Element element, String key) {
        List<End> ends = new ArrayList<>();
        element.attribute(key).ifPresent(name -> ends.add(end(name, element)));
        element.children().stream()
                .filter(child -> child.name().equals(key))
                .forEach(child -> ends.add(end(child.text(), child)));
        return ends;
    }

    private static End end(Text text, Element element) {
        String name = nodeName(text.toString().strip());
        if (!NAME.matcher(name).matches()) {
            throw element.location().fault("'" + name + "' is not a node's name: use letters, digits and _.+-");
        }
        return new End(name, element);
    }

    /** Without the links whose conditions are false. */
    public Graph forHost(Map<String, String> attributes) {
        Predicate<Link> holds = link -> link.condition().holds(attributes);
        return new Graph(
                edges.stream().filter(holds).toList(),
                orders.stream().filter(holds).toList());
    }

    /** Without the edges that do not lead from {@code root}. */
    public Graph from(String root) {
        Set<String> reached = reach(root, edges, Link::from, Link::to);
        return new Graph(
                edges.stream().filter(edge -> reached.contains(edge.from())).toList(), orders);
    }

    /** Includes {@code start}. */
    static Set<String> reach(String start, List<Link> links, Function<Link, String> near, Function<Link, String> far) {
        Map<String, List<Link>> leaving = links.stream().collect(Collectors.groupingBy(near));
        Set<String> reached = new HashSet<>(List.of(start));
        for (Deque<String> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
            for (Link link : leaving.getOrDefault(open.remove(), List.of())) {
                if (reached.add(far.apply(link))) {
                    open.add(far.apply(link));
                }
            }
        }
        return reached;
    }
}
