package pintail.cli.work;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import pintail.cli.shell.Table;
import pintail.protocol.units.Durations;
import pintail.protocol.work.ItemResult;
import tools.jackson.databind.JsonNode;

/** How long each component of a UIMA job's pipeline took, over the items that are done. */
final class Timings {
    private final Map<String, LongSummaryStatistics> components = new LinkedHashMap<>();

    /** Times are in milliseconds, and {@code percent} is of the time in all components. */
    record Row(String name, long total, double percent, double average, long least, long most, long tasks) {}

    void add(ItemResult result) {
        JsonNode output = result.output();
        if (output != null && result.digest() != null) {
            output.path("timings")
                    .properties()
                    .forEach(timing -> components
                            .computeIfAbsent(timing.getKey(), name -> new LongSummaryStatistics())
                            .accept(timing.getValue().asLong()));
        }
    }

    /** The slowest first. */
    List<Row> rows() {
        long all = Math.max(
                1,
                components.values().stream()
                        .mapToLong(LongSummaryStatistics::getSum)
                        .sum());
        return components.entrySet().stream()
                .map(component -> {
                    LongSummaryStatistics times = component.getValue();
                    return new Row(
                            component.getKey(),
                            times.getSum(),
                            100.0 * times.getSum() / all,
                            times.getAverage(),
                            times.getMin(),
                            times.getMax(),
                            times.getCount());
                })
                .sorted(Comparator.comparingLong(Row::total).reversed())
                .toList();
    }

    String text() {
        Table table = new Table().row("COMPONENT", "TOTAL", "PART", "AVERAGE", "LEAST", "MOST", "ITEMS");
        for (Row row : rows()) {
            table.row(
                    row.name,
                    time(row.total),
                    Math.round(row.percent) + "%",
                    time(Math.round(row.average)),
                    time(row.least),
                    time(row.most),
                    Long.toString(row.tasks));
        }
        return table.toString();
    }

    private static String time(long millis) {
        return Durations.format(Duration.ofMillis(millis));
    }
}
