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
record Figures(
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
    static String table(List<Figures> replays) {
        Map<String, Function<Figures, String>> rows = new LinkedHashMap<>();
        rows.put("", Figures::policy);
        rows.put("---", figures -> "---");
        rows.put("Utilisation under backlog", figures -> figures.underBacklog.text());
        rows.put("Utilisation when demand fills the cluster", figures -> figures.underFullDemand.text());
        rows.put("Median wait", figures -> time(figures.waits.medianMillis));
        rows.put("p95 wait", figures -> time(figures.waits.p95Millis));
        rows.put("Longest wait", figures -> time(figures.waits.longestMillis));
        rows.put(
                "Work lost to preemption",
                figures -> percent(figures.preemption.lostFraction) + " (" + time(figures.preemption.lostMillis) + ")");
        rows.put("Repeated initialization", figures -> time(figures.preemption.repeatedInitializationMillis));
        rows.put("Preemptions", figures -> Long.toString(figures.preemption.count));
        rows.put("Makespan", figures -> time(figures.makespanMillis));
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
