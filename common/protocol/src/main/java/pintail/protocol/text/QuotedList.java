package pintail.protocol.text;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** DUCC's lists: words between blanks. Quotes protect blanks and are removed; a backslash is an ordinary character. */
public final class QuotedList {
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+'|[\"'])++");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"|'([^']*+)'|[\"']");

    private QuotedList() {}

    public static List<String> split(String text) {
        return WORD.matcher(text)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
    }

    /** The text that {@link #split} makes these words of. */
    public static String join(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[^\\s\"']+") ? word : '"' + word.replace("\"", "\"'\"'\"") + '"')
                .collect(Collectors.joining(" "));
    }
}
