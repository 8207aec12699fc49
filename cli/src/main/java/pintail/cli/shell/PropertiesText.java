package pintail.cli.shell;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;

/** Parses Java properties that people have edited. Blanks at the end of a line are invisible, so they are ignored. */
public final class PropertiesText {
    /** A line's key with the blanks around it, and its last blanks. */
    private static final Pattern EDGES = Pattern.compile("^\\h*+[^\\h=:]*+\\h*+[=:]?\\h*+|(?<!\\h)\\h++$");

    private PropertiesText() {}

    /** The values of {@code literalKeys} keep the blanks that are written with a backslash, as in {@code \t}. */
    public static SortedMap<String, String> parse(String text, Set<String> literalKeys) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text.lines()
                    .map(line -> visible(withPlainEdges(line), literalKeys))
                    .collect(joining("\n"))));
        } catch (IOException | IllegalArgumentException malformed) {
            throw Refusal.invalid("a backslash and u must be followed by four hex digits");
        }
        SortedMap<String, String> values = new TreeMap<>();
        for (String key : properties.stringPropertyNames()) {
            String value = properties.getProperty(key);
            values.put(key, literalKeys.contains(key) ? value : value.strip());
        }
        return values;
    }

    /** Text that is copied from a web page has no-break spaces. Those inside a value stay. */
    private static String withPlainEdges(String line) {
        return line.indexOf('\u00A0') < 0
                ? line
                : EDGES.matcher(line)
                        .replaceAll(
                                edge -> Matcher.quoteReplacement(edge.group().replace('\u00A0', ' ')));
    }

    /** A backslash before the last blanks continues the line, unless it is there to keep the first of them. */
    private static String visible(String line, Set<String> literalKeys) {
        String visible = line.stripTrailing();
        boolean keepsBlank = visible.length() < line.length()
                && endsInEscape(visible)
                && literalKeys.contains(visible.strip().split("[\\s=:]", 2)[0]);
        return keepsBlank ? line.substring(0, visible.length() + 1) : visible;
    }

    private static boolean endsInEscape(String text) {
        int start = text.length();
        while (start > 0 && text.charAt(start - 1) == '\\') {
            start--;
        }
        return (text.length() - start) % 2 == 1;
    }
}
