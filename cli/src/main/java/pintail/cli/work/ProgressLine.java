package pintail.cli.work;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import pintail.protocol.api.WorkView;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;

/** The progress line of one work, with a rate taken from the last half minute. */
final class ProgressLine {
    private static final int BAR_WIDTH = 24;
    private static final Duration WINDOW = Duration.ofSeconds(30);

    private record Sample(Duration at, long finished) {}

    private final List<Sample> samples = new ArrayList<>();

    /** {@code now} counts from any fixed moment. */
    String line(WorkView work, Duration now) {
        ItemCounts items = work.items();
        double rate = rate(new Sample(now, items.finished()));
        if (work.kind() != WorkKind.JOB || (work.state() != WorkState.Running && items.finished() == 0)) {
            return WorkText.name(work) + " " + WorkText.situation(work);
        }
        Long total = items.total();
        StringJoiner line = new StringJoiner("  ").add(WorkText.name(work));
        if (total != null && total > 0) {
            int filled = (int) Math.min(BAR_WIDTH, (double) items.finished() / total * BAR_WIDTH);
            line.add("[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "]");
        }
        line.add(items.done() + (total == null ? "" : "/" + total) + " done").add(items.failed() + " failed");
        if (rate > 0) {
            line.add(rate >= 1 ? amount(rate) + "/s" : amount(rate * 60) + "/min");
        }
        if (rate > 0 && total != null && total > items.finished()) {
            long seconds = (int) Math.ceil((total - items.finished()) / rate);
            line.add(Durations.format(Duration.ofSeconds(seconds)) + " left");
        }
        if (!work.status().reason().isEmpty()) {
            line.add(Texts.oneLine(work.status().reason()));
        }
        return line.toString();
    }

    /** Items a second; 0 while unknown. */
    private double rate(Sample latest) {
        if (latest.finished() == 0) {
            samples.clear();
        }
        if (samples.isEmpty() || samples.get(samples.size() - 1).finished() != latest.finished()) {
            samples.add(latest);
        }
        // Two samples always stay, so that items slower than the window still have a rate.
        while (samples.size() > 2 && latest.at().minus(samples.get(1).at()).compareTo(WINDOW) > 0) {
            samples.remove(0);
        }
        Sample oldest = samples.get(0);
        long millis = latest.at().minus(oldest.at()).toMillis();
        return millis == 0 ? 0 : (latest.finished() - oldest.finished()) * 1000.0 / millis;
    }

    private static String amount(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.1f" : "%.0f", value);
    }
}
