package pintail.orchestrator.store;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows to update, or to insert where they are not there yet, in one batch for each. Both statements take the same values. */
final class Upserts {
    private final String update;
    private final String insert;
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    Upserts(String update, String insert) {
        this.update = update;
        this.insert = insert;
    }

    void add(@Nullable Object... values) {
        rows.add(values);
    }

    /** Within a commit. */
    void write(Database database) {
        int[] updated = database.batch(update, rows);
        database.batch(
                insert,
                IntStream.range(0, rows.size())
                        .filter(row -> updated[row] == 0)
                        .mapToObj(rows::get)
                        .toList());
    }
}
