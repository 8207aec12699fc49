package pintail.provisioner.profiles;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes maps, lists, booleans and strings as YAML, in ASCII. */
final class Yaml {
    private static final Pattern READABLE_LINES = Pattern.compile("[!-~][ -~\\t\\n]*+(?<=\\n)");

    private Yaml() {}

    static String of(Map<?, ?> map) {
        return entries(map, "");
    }

    private static String entries(Map<?, ?> map, String indent) {
        StringBuilder text = new StringBuilder();
        map.forEach((key, value) -> text.append(indent + key + ":" + value(value, indent + "  ")));
        return text.toString();
    }

    /** From after the colon or the dash. */
    private static String value(Object value, String indent) {
        if (value instanceof Map<?, ?> map) {
            return "\n" + entries(map, indent);
        } else if (value instanceof List<?> list) {
            return list.stream()
                    .map(item -> indent + "-"
                            + (item instanceof Map<?, ?> map
                                    ? " " + entries(map, indent + "  ").stripLeading()
                                    : value(item, indent + "  ")))
                    .collect(Collectors.joining("", "\n", ""));
        } else if (!(value instanceof String text)) {
            return " " + value + "\n";
        } else if (READABLE_LINES.matcher(text).matches()) {
            return text.lines()
                    .map(line -> line.isEmpty() ? "\n" : indent + line + "\n")
                    .collect(Collectors.joining("", " |+\n", ""));
        } else {
            return text.codePoints().mapToObj(Yaml::escaped).collect(Collectors.joining("", " \"", "\"\n"));
        }
    }

    private static String escaped(int character) {
        if (character == '"' || character == '\\') {
            return "\\" + (char) character;
        } else if (character >= ' ' && character <= '~') {
            return Character.toString(character);
        }
        return character == '\n' ? "\\n" : String.format(character > 0xffff ? "\\U%08x" : "\\u%04x", character);
    }
}
