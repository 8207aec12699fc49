package pintail.protocol.state;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Changes values in the text of a {@code ducc.properties}, and keeps every other line as it is. */
public final class SettingsText {
    /** A comment, or an entry with the lines that continue it; each with its line end. */
    private static final Pattern LOGICAL_LINE = Pattern.compile(
            "(?:[ \\t\\f]*+[#!][^\\r\\n]*+|(?:[^\\\\\\r\\n]++|\\\\(?:\\r\\n|(?s:.)|\\z))*+)(?:\\r\\n?|\\n|\\z)");

    private SettingsText() {}

    /** Writes the values so that they are read back as they are. */
    public static String set(String text, Map<Setting, String> values) {
        Map<Setting, String> escaped = new TreeMap<>(values);
        escaped.replaceAll((setting, value) ->
                value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r"));
        return merge(text, escaped);
    }

    private static String merge(String text, Map<Setting, String> changes) {
        String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        Map<Setting, String> unwritten = new TreeMap<>(changes);
        StringBuilder merged = new StringBuilder();
        for (Matcher lines = LOGICAL_LINE.matcher(text); lines.find(); ) {
            Optional<Setting> changed = Settings.parse(lines.group()).given().keySet().stream()
                    .filter(changes::containsKey)
                    .findFirst();
            if (changed.isEmpty()) {
                merged.append(lines.group());
            } else if (unwritten.containsKey(changed.get())) {
                merged.append(changed.get().key() + "=" + unwritten.remove(changed.get()) + lineEnd);
            }
        }
        if (!unwritten.isEmpty() && !merged.isEmpty() && merged.charAt(merged.length() - 1) != '\n') {
            merged.append(lineEnd);
        }
        if (!unwritten.isEmpty() && merged.toString().stripTrailing().endsWith("\\")) {
            // The last entry would otherwise continue into the first new one.
            merged.append(lineEnd);
        }
        unwritten.forEach((setting, value) -> merged.append(setting.key() + "=" + value + lineEnd));
        return merged.toString();
    }
}
