package pintail.orchestrator.database;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Updates rows, and inserts those that are not there yet, in one batch for each. Each statement takes as many of a
 * row's first values as it has parameters, so those that never change come last and are left out of the update.
 */
public record Upsert(String update, String insert) {
    void write(JdbcTemplate jdbc, List<@Nullable Object[]> rows) {
        int[] updated = batch(jdbc, update, rows);
        batch(
                jdbc,
                insert,
                IntStream.range(0, rows.size())
                        .filter(row -> updated[row] == 0)
                        .mapToObj(rows::get)
                        .toList());
    }

    /** Returns how many rows each set of values changed. */
    private static int[] batch(JdbcTemplate jdbc, String statement, List<@Nullable Object[]> rows) {
        if (rows.isEmpty()) {
            return new int[0];
        }
        long parameters = statement.chars().filter(letter -> letter == '?').count();
        return requireNonNull(jdbc.execute(statement, (PreparedStatement prepared) -> {
            for (@Nullable Object[] row : rows) {
                for (int column = 0; column < parameters; column++) {
                    prepared.setObject(column + 1, row[column]);
                }
                prepared.addBatch();
            }
            return prepared.executeBatch();
        }));
    }
}
