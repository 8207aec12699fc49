package pintail.provisioner.profiles.condition;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import pintail.protocol.text.Texts;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.Text;

/** What must hold of a host for an element to count: its {@code arch}, {@code os}, {@code release} and {@code cond}. */
public final class Condition {
    private static final List<String> LISTS = List.of("arch", "os", "release");

    private final List<Predicate<Map<String, String>>> tests = new ArrayList<>();
    private final List<String> words = new ArrayList<>();

    /** The conditions of all the elements together. */
    public Condition(Element... elements) {
        for (Element element : elements) {
            for (String key : LISTS) {
                List<String> allowed = Texts.commaSeparated(written(element, key));
                if (!allowed.isEmpty()) {
                    tests.add(attributes -> allowed.contains(attributes.getOrDefault(key, "")));
                    words.add(key + "=" + String.join(",", allowed));
                }
            }
            String cond = written(element, "cond").strip();
            if (!cond.isEmpty()) {
                CondParser.Term term = CondParser.parse(cond, element.location());
                tests.add(attributes -> term.of(attributes).isTrue());
                words.add(cond);
            }
        }
    }

    private static String written(Element element, String key) {
        Text text = element.attribute(key).orElse(Text.EMPTY);
        for (Text.Piece piece : text.pieces()) {
            if (piece instanceof Text.Entity entity) {
                throw entity.location()
                        .fault(entity.text() + " cannot stand in " + key + ": a cond names it as " + entity.name());
            }
        }
        return text.toString();
    }

    public boolean holds(Map<String, String> attributes) {
        return tests.stream().allMatch(test -> test.test(attributes));
    }

    /** Empty if it always holds. */
    @Override
    public String toString() {
        return String.join("; ", words);
    }
}
