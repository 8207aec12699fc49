package pintail.jobdriver.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.ItemInputMode;
import pintail.protocol.work.ItemSource;
import pintail.protocol.work.JobSpec;

/**
 * How {@code --colsep} divides an item.
 *
 * @param quoted whether a column may be in double quotes, as in CSV
 */
public record Columns(String separator, boolean quoted) {
    private static final String QUOTE = "\"";

    /** Null if the job has none. The separator is literal, except that {@code \t} stands for a tab. */
    public static @Nullable Columns of(JobSpec spec) {
        String given = spec.inputMode() instanceof ItemInputMode.PerItem perItem ? perItem.columnSeparator() : null;
        return given == null
                ? null
                : new Columns(
                        given.replace("\\t", "\t"), spec.source() instanceof ItemSource.Lines lines && lines.tidy());
    }

    /** Refuses quotes that leave it unclear where a column ends. */
    public List<String> split(String item) {
        List<String> columns = new ArrayList<>();
        for (int start = 0; start <= item.length(); ) {
            int next = item.indexOf(separator, start);
            int end = next < 0 ? item.length() : next;
            String column = item.substring(start, end);
            if (quoted && column.startsWith(QUOTE)) {
                int closed = afterClosingQuote(item, start);
                if (closed == item.length() || item.startsWith(separator, closed)) {
                    end = closed;
                    column = item.substring(start + 1, end - 1).replace(QUOTE + QUOTE, QUOTE);
                } else if (closed < 0 || closed > end) {
                    throw Refusal.invalid("column " + (columns.size() + 1) + " starts with a quote but does not end"
                            + " with one: a cell cannot span lines, and --keep-blanks takes quotes as text");
                }
            }
            columns.add(column);
            start = end + separator.length();
        }
        return columns;
    }

    /** -1 if there is none. A doubled quote closes nothing. */
    private static int afterClosingQuote(String item, int opening) {
        int quote = item.indexOf(QUOTE, opening + 1);
        while (quote >= 0 && item.startsWith(QUOTE, quote + 1)) {
            quote = item.indexOf(QUOTE, quote + 2);
        }
        return quote < 0 ? -1 : quote + 1;
    }
}
