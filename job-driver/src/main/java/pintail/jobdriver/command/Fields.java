package pintail.jobdriver.command;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Refusal;
import pintail.protocol.units.Counts;

/** An item's text and its columns. */
record Fields(String text, List<String> columns) {
    /** The separator is literal, except that {@code \t} stands for a tab. */
    static Fields of(String text, @Nullable String separator) {
        return new Fields(
                text,
                separator == null ? List.of() : List.of(text.split(Pattern.quote(separator.replace("\\t", "\t")), -1)));
    }

    String column(int number) {
        if (number > columns.size()) {
            throw Refusal.invalid("{" + number + "} is beyond the item's " + Counts.of(columns.size(), "column"));
        }
        return columns.get(number - 1);
    }
}
