package pintail.cli.submit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pintail.protocol.text.QuotedList;
import pintail.protocol.text.Refusal;

/** Parses and resolves the entries of {@code --env} and of DUCC's {@code environment}. */
final class Variables {
    private Variables() {}

    static List<String> entries(String text, boolean isList) {
        List<String> entries = isList ? QuotedList.split(text) : List.of(text);
        if (entries.stream().anyMatch(entry -> entry.isEmpty() || entry.startsWith("="))) {
            throw Refusal.invalid("a variable has no name: write it like NAME=value");
        }
        return entries;
    }

    /** {@code K=V} sets a variable; {@code K} copies the submitter's, and {@code PREFIX*} all theirs that match. */
    static Map<String, String> resolve(List<String> entries, Map<String, String> submitters) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals >= 0) {
                variables.put(entry.substring(0, equals), entry.substring(equals + 1));
                continue;
            }
            submitters.forEach((name, value) -> {
                if (entry.endsWith("*")
                        ? name.startsWith(entry.substring(0, entry.length() - 1))
                        : name.equals(entry)) {
                    variables.put(name, value);
                }
            });
        }
        return variables;
    }
}
