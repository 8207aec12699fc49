package pintail.head.simulate;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Durations;

/** What one replay measured. duccbook/simulator.md defines each figure. */
record SimulationResults(
        String policy,
        int jobs,
        long items,
        Utilisation underBacklog,
        Utilisation underFullDemand,
        Waits waits,
        Preemption preemption,
        long makespanMillis) {
    /** {@code fraction} is null if there was no such time. */
    record Utilisation(@Nullable Double fraction, long overMillis) {
        String text() {
            return fraction == null ? "-" : percent(fraction) + " over " + time(overMillis);
        }
    }

    record Waits(long medianMillis, long p95Millis, long longestMillis) {}

    record Preemption(long count, long lostMillis, double lostFraction, long repeatedInitializationMillis) {}

    /** A column for each replay, aligned for a terminal and valid as Markdown. */
    static String table(List<SimulationResults> replays) {
        Map<String, Function<SimulationResults, String>> rows = new LinkedHashMap<>();
        rows.put("", SimulationResults::policy);
        rows.put("---", results -> "---");
        rows.put("Utilisation under backlog", results -> results.underBacklog.text());
        rows.put("Utilisation when demand fills the cluster", results -> results.underFullDemand.text());
        rows.put("Median wait", results -> time(results.waits.medianMillis));
        rows.put("p95 wait", results -> time(results.waits.p95Millis));
        rows.put("Longest wait", results -> time(results.waits.longestMillis));
        rows.put(
                "Work lost to preemption",
                results -> percent(results.preemption.lostFraction) + " (" + time(results.preemption.lostMillis) + ")");
        rows.put("Repeated initialization", results -> time(results.preemption.repeatedInitializationMillis));
        rows.put("Preemptions", results -> Long.toString(results.preemption.count));
        rows.put("Makespan", results -> time(results.makespanMillis));
        return rows.entrySet().stream()
                .map(row -> "| %-41s |".formatted(row.getKey())
                        + replays.stream()
                                .map(row.getValue())
                                .map(" %-24s |"::formatted)
                                .collect(joining()))
                .collect(joining("\n"));
    }

    private static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
    }

    private static String time(long millis) {
        return millis == 0 ? "0s" : Durations.format(Duration.ofMillis(millis));
    }
}
