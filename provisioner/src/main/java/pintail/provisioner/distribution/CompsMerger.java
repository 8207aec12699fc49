package pintail.provisioner.distribution;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Joins comps files as dnf joins those of several repositories: a group has the members that any of them gives it. */
final class CompsMerger {
    private static final Set<String> LISTS = Set.of("packagelist", "grouplist", "optionlist");

    private final Document merged = Xml.newDocument();
    private final Element root = merged.createElement("comps");
    private final Map<String, Element> known = new HashMap<>();

    CompsMerger() {
        merged.appendChild(root);
    }

    void add(Element comps) {
        for (Element theirs : Xml.children(comps)) {
            Element entry = (Element) merged.importNode(theirs, true);
            String id = Xml.children(entry, "id").stream()
                    .map(element -> element.getTextContent().strip())
                    .collect(Collectors.joining());
            Element earlier = known.putIfAbsent(entry.getTagName() + " " + id, entry);
            if (earlier == null) {
                root.appendChild(entry);
            } else if (id.isEmpty()) {
                joinMembers(earlier, entry);
            } else {
                joinLists(earlier, entry);
            }
        }
    }

    private static void joinLists(Element earlier, Element later) {
        for (Element list : Xml.children(later)) {
            if (LISTS.contains(list.getTagName())) {
                Xml.children(earlier, list.getTagName()).stream()
                        .findFirst()
                        .ifPresentOrElse(ours -> joinMembers(ours, list), () -> earlier.appendChild(list));
            }
        }
    }

    private static void joinMembers(Element earlier, Element later) {
        List<Element> held = Xml.children(earlier);
        Xml.children(later).stream()
                .filter(member -> held.stream().noneMatch(member::isEqualNode))
                .forEach(earlier::appendChild);
    }

    boolean isEmpty() {
        return known.isEmpty();
    }

    byte[] xml() {
        return Xml.bytes(merged);
    }
}
