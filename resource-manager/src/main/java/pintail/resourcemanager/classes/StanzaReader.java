package pintail.resourcemanager.classes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.state.ConfigLine;

/** The syntax of {@code ducc.classes} and {@code ducc.users}. */
final class StanzaReader {
    private static final Pattern TOKEN = Pattern.compile("[{};=]|[^{};=,\\s]+");

    private final List<Stanza> stanzas = new ArrayList<>();
    private @Nullable Stanza open;

    private StanzaReader() {}

    static List<Stanza> read(String file, String content) {
        StanzaReader reader = new StanzaReader();
        ConfigLine.allOf(file, content).forEach(reader::take);
        if (reader.open != null) {
            throw reader.open.header().error(reader.open.title() + " has no closing '}'");
        }
        return reader.stanzas;
    }

    private void take(ConfigLine line) {
        List<String> words = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(line.text()); token.find(); ) {
            switch (token.group()) {
                case "{" -> begin(words, line);
                case ";" -> endEntry(words, line);
                case "}" -> {
                    endEntry(words, line);
                    if (open == null) {
                        throw line.error("this '}' closes nothing");
                    }
                    stanzas.add(open);
                    open = null;
                }
                default -> words.add(token.group());
            }
        }
        endEntry(words, line);
    }

    private void begin(List<String> words, ConfigLine line) {
        if (open != null) {
            throw line.error(
                    open.title() + " from line " + open.header().number() + " has no closing '}' before this '{'");
        }
        Stanza.Type type = typeOf(words, line);
        boolean isClass = type == Stanza.Type.Class;
        if (words.size() < 2 || words.size() > (isClass ? 3 : 2) || words.contains("=")) {
            throw line.error("write the header as '" + type + (isClass ? " NAME [PARENT] {'" : " NAME {'"));
        }
        open = new Stanza(type, words.get(1), line, new LinkedHashMap<>());
        if (words.size() == 3) {
            open.entries().put("parent", new Stanza.Entry("parent", List.of(words.get(2)), line));
        }
        words.clear();
    }

    private static Stanza.Type typeOf(List<String> words, ConfigLine line) {
        String first = words.isEmpty() ? "{" : words.get(0);
        return Arrays.stream(Stanza.Type.values())
                .filter(type -> type.name().equalsIgnoreCase(first))
                .findFirst()
                .orElseThrow(() -> line.error("expected Nodepool, Class or User, not '%.60s'".formatted(first)));
    }

    private void endEntry(List<String> words, ConfigLine line) {
        if (words.isEmpty()) {
            return;
        }
        if (open == null) {
            throw line.error("the '{' belongs on the line that starts with " + typeOf(words, line));
        }
        String key = words.get(0);
        if (!open.type().effectiveKeys().contains(key) && !open.type().ignores(key)) {
            throw line.error("unknown key '%s' in %s, which takes %s"
                    .formatted(key, open.title(), String.join(", ", open.type().effectiveKeys())));
        }
        List<String> values = List.copyOf(words.subList(words.indexOf("=") == 1 ? 2 : 1, words.size()));
        if (values.isEmpty() || values.contains("=")) {
            throw line.error(key
                    + (values.isEmpty() ? " has no value" : " is followed by a second '='; put ';' between entries"));
        }
        Stanza.Entry earlier = open.entries().putIfAbsent(key, new Stanza.Entry(key, values, line));
        if (earlier != null) {
            throw line.error(key + " is already given on line " + earlier.line().number());
        }
        words.clear();
    }
}
