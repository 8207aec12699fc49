package pintail.jobdriver.command;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.Columns;
import pintail.protocol.Refusal;
import pintail.protocol.units.Counts;

/** An item's text and its columns. */
record Fields(String text, List<String> columns) {
    static Fields of(String text, @Nullable Columns columns) {
        return new Fields(text, columns == null ? List.of() : columns.split(text));
    }

    String column(int number) {
        if (number > columns.size()) {
            throw Refusal.invalid("{" + number + "} is beyond the item's " + Counts.of(columns.size(), "column"));
        }
        return columns.get(number - 1);
    }
}
