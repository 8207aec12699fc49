package pintail.protocol.units;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;

/**
 * Parses and formats durations, written {@code 500ms}, {@code 90s}, {@code 5m}, {@code 2h}, {@code 7d} or
 * {@code 1h30m}.
 */
public final class Durations {
    /** Enough digits for the longest duration in milliseconds. */
    private static final String PART = "(\\d{1,13}(?:\\.\\d{1,9})?) *(ms|s|m|h|d) *";

    private static final Pattern ONE_PART = Pattern.compile(PART);
    private static final Pattern WHOLE = Pattern.compile("(?:" + PART + "){1,5}");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Duration MAX_DURATION = Duration.ofDays(36_500);

    private Durations() {}

    public static Duration parse(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        if (!WHOLE.matcher(plain).matches()) {
            throw Refusal.invalid("'" + text + "' is not a duration: write it like 90s, 5m, 2h or 7d");
        }
        Duration total = Duration.ofMillis(Math.round(ONE_PART.matcher(plain)
                .results()
                .mapToDouble(part -> Double.parseDouble(part.group(1)) * requireNonNull(MILLIS.get(part.group(2))))
                .sum()));
        if (total.compareTo(MAX_DURATION) > 0) {
            throw Refusal.invalid("'" + text + "' is over the longest duration, " + format(MAX_DURATION));
        }
        return total;
    }

    /** For people: the two largest units, such as {@code 1h30m}, or tenths of a second under a minute. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        if (millis < 1000) {
            return millis + "ms";
        }
        if (millis < 60_000) {
            return BigDecimal.valueOf(millis / 100, 1).stripTrailingZeros().toPlainString() + "s";
        }
        if (duration.toHours() == 0) {
            return pair(duration.toMinutes(), "m", duration.toSecondsPart(), "s");
        }
        return duration.toDays() == 0
                ? pair(duration.toHours(), "h", duration.toMinutesPart(), "m")
                : pair(duration.toDays(), "d", duration.toHoursPart(), "h");
    }

    private static String pair(long large, String largeUnit, long small, String smallUnit) {
        return large + largeUnit + (small == 0 ? "" : small + smallUnit);
    }
}
