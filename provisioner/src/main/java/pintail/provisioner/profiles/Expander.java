package pintail.provisioner.profiles;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.provisioner.profiles.condition.Condition;
import pintail.provisioner.profiles.script.ProfileScriptWriter;
import pintail.provisioner.profiles.xml.Content;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.ProfileFiles;
import pintail.provisioner.profiles.xml.SourceLocation;
import pintail.provisioner.profiles.xml.Text;
import pintail.provisioner.profiles.xml.Text.Value;
import pintail.provisioner.profiles.xml.XmlReader;

/** The first pass over one host's nodes, which expands conditions, entities, variables, includes and evals. */
final class Expander {
    private static final int MAX_CHARACTERS = 16 << 20;
    private static final int MAX_INSERTIONS = 2000;
    private static final int MAX_DEPTH = 16;

    private final ProfileLayers layers;
    private final Map<String, String> attributes;
    private final @Nullable Eval eval;
    private final Map<String, Text> variables = new HashMap<>();
    private final Set<Path> including = new HashSet<>();
    private long characters;
    private int insertions;
    private int depth;

    Expander(ProfileLayers layers, Map<String, String> attributes, @Nullable Eval eval) {
        this.layers = layers;
        this.attributes = attributes;
        this.eval = eval;
    }

    /** Nothing if its conditions are false, and several parts if it inserts them. */
    List<Content> expand(Element element) {
        if (Set.of("description", "copyright", "changelog").contains(element.name())
                || !new Condition(element).holds(attributes)) {
            return List.of();
        }
        if (element.name().equals("eval") && eval == null) {
            throw element.location()
                    .fault("<eval> would run a program on this machine, and is off: replace it, or turn eval on");
        }
        Map<String, Text> resolved = new HashMap<>();
        element.attributes().forEach((key, text) -> resolved.put(key, counted(text.resolve(attributes), element)));
        Element expanded =
                new Element(element.name(), resolved, expand(element.content(), element), element.location());
        return switch (element.name()) {
            case "var" -> variable(expanded);
            case "include", "sinclude" -> include(expanded);
            case "eval" -> evaluate(expanded);
            default -> List.of(expanded);
        };
    }

    private List<Content> expand(List<Content> content, Element parent) {
        List<Content> expanded = new ArrayList<>();
        for (Content part : content) {
            if (part instanceof Element child) {
                expanded.addAll(expand(child));
            } else {
                expanded.add(counted(((Text) part).resolve(attributes), parent));
            }
        }
        return expanded;
    }

    private Text counted(Text text, Element where) {
        text.pieces().forEach(piece -> characters += piece.text().length() + 16);
        if (characters > MAX_CHARACTERS) {
            throw where.location().fault("the profile expands to more than 16M");
        }
        return text;
    }

    private List<Content> variable(Element element) {
        String name = element.required("name").toString();
        Optional<Text> assigned =
                element.attribute("val").or(() -> element.attribute("ref").map(ref -> read(ref.toString(), element)));
        assigned.ifPresent(text -> variables.put(name, text));
        return assigned.isPresent() ? List.of() : List.of(counted(read(name, element), element));
    }

    private Text read(String name, Element element) {
        return variables.getOrDefault(
                name, new Text(List.of(new Value(name, attributes.getOrDefault(name, ""), element.location()))));
    }

    private List<Content> include(Element element) {
        String name = element.required("file").toString();
        boolean xml = isXml(element);
        Optional<Path> found = layers.included(name, element.location());
        if (found.isEmpty()) {
            if (element.name().equals("sinclude")) {
                return List.of();
            }
            throw element.location().fault("there is no include/" + name + " in " + layers);
        }
        Path file = found.get();
        if (!including.add(file)) {
            throw element.location().fault("a cycle of includes: " + name + " includes itself");
        }
        String text = xml ? ProfileFiles.readXml(file) : ProfileFiles.read(file);
        List<Content> inserted = insert(
                xml ? XmlReader.fragment(text, line -> new SourceLocation(file, line)) : List.of(Text.literal(text)),
                element);
        including.remove(file);
        return inserted;
    }

    private List<Content> evaluate(Element element) {
        boolean xml = isXml(element);
        SourceLocation location = element.location();
        String shell =
                element.attribute("shell").map(text -> text.plain("in shell")).orElse("sh");
        Text script = element.text().withoutMargins();
        String output = requireNonNull(eval).run(shell, ProfileScriptWriter.write(shell, script, location), location);
        Text marked = withValuesMarked(output, script.values());
        if (xml && !marked.values().isEmpty()) {
            throw marked.values().get(0).fault("is in the output of <eval>, and would become XML: print its entity");
        }
        return insert(xml ? XmlReader.fragment(output, line -> location) : List.of(marked), element);
    }

    /** The output is the author's text, except where it repeats a value that the script was given. */
    private static Text withValuesMarked(String output, List<Value> given) {
        List<Value> risky = given.stream()
                .filter(value -> !value.isPlain())
                .sorted(Comparator.comparingInt(value -> -value.text().length()))
                .toList();
        List<Text.Piece> pieces = new ArrayList<>();
        int rest = 0;
        for (int at = 0; at < output.length(); at = Math.max(at + 1, rest)) {
            for (Value value : risky) {
                if (output.startsWith(value.text(), at)) {
                    pieces.add(new Text.Literal(output.substring(rest, at)));
                    pieces.add(value);
                    rest = at + value.text().length();
                    break;
                }
            }
        }
        pieces.add(new Text.Literal(output.substring(rest)));
        return new Text(pieces);
    }

    private static boolean isXml(Element element) {
        return element.choice("mode", "quote", "xml").equals("xml");
    }

    private List<Content> insert(List<Content> content, Element element) {
        if (++insertions > MAX_INSERTIONS || ++depth > MAX_DEPTH) {
            throw element.location()
                    .fault("a profile may have " + MAX_INSERTIONS + " includes and evals, nested " + MAX_DEPTH
                            + " deep");
        }
        List<Content> expanded = expand(content, element);
        depth--;
        return expanded;
    }
}
