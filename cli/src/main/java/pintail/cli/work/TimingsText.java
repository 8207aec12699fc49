package pintail.cli.work;

import java.time.Duration;
import java.util.List;
import pintail.cli.shell.Table;
import pintail.protocol.api.ComponentTiming;
import pintail.protocol.units.Durations;

/** The table of {@code ducc results --timings}. */
final class TimingsText {
    private TimingsText() {}

    static String of(List<ComponentTiming> rows) {
        Table table = new Table().row("COMPONENT", "TOTAL", "PART", "AVERAGE", "LEAST", "MOST", "ITEMS");
        for (ComponentTiming row : rows) {
            table.row(
                    row.name(),
                    time(row.total()),
                    Math.round(row.percent()) + "%",
                    time(Math.round(row.average())),
                    time(row.least()),
                    time(row.most()),
                    Long.toString(row.tasks()));
        }
        return table.toString();
    }

    private static String time(long millis) {
        return Durations.format(Duration.ofMillis(millis));
    }
}
