package pintail.provisioner.profiles.xml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pintail.protocol.text.Refusal;

/** An XML element, and the line on which its start tag ends. */
public record Element(String name, Map<String, Text> attributes, List<Content> content, SourceLocation location)
        implements Content {
    public Optional<Text> attribute(String key) {
        return Optional.ofNullable(attributes.get(key));
    }

    public Text required(String key) {
        return attribute(key).orElseThrow(() -> location.fault("<" + name + "> needs the attribute " + key));
    }

    /** An attribute that is one of {@code words}, and by default the first. */
    public String choice(String key, String... words) {
        String given = attribute(key).map(text -> text.toString().strip()).orElse(words[0]);
        if (!List.of(words).contains(given)) {
            throw location.fault(key + " is '" + given + "': use " + String.join(" or ", words));
        }
        return given;
    }

    public List<Element> children() {
        return content.stream()
                .filter(Element.class::isInstance)
                .map(Element.class::cast)
                .toList();
    }

    /** Of an element that may hold nothing else. */
    public Text text() {
        List<Text> texts = new ArrayList<>();
        for (Content part : content) {
            if (part instanceof Element child) {
                throw child.misplacedIn(this);
            }
            texts.add((Text) part);
        }
        return Text.join(texts);
    }

    public Refusal misplacedIn(Element parent) {
        return location.fault("<" + name + "> cannot stand in <" + parent.name + ">");
    }
}
