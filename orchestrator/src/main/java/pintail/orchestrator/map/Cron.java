package pintail.orchestrator.map;

import static java.util.stream.Collectors.joining;

import java.text.ParseException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.quartz.CronExpression;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;

/** Times in crontab's five fields, or in Quartz's six or seven, which start with seconds and count Sunday as 1. */
public record Cron(String text, ZoneId zone) {
    private static final Map<String, String> NAMED = Map.of(
            "@hourly",
            "0 * * * *",
            "@daily",
            "0 0 * * *",
            "@midnight",
            "0 0 * * *",
            "@weekly",
            "0 0 * * 0",
            "@monthly",
            "0 0 1 * *",
            "@yearly",
            "0 0 1 1 *");
    private static final Pattern WEEKDAYS = Pattern.compile("(?:\\*|0*([0-7])(?:-0*([0-7]))?)(?:/0*([1-7]))?");

    /** Such as {@code 1#2}, a month's second Monday, or {@code 5L}, its last Friday. */
    private static final Pattern WEEKDAY_OF_MONTH = Pattern.compile("0*([0-7])(#\\d|[Ll])");

    private static final int DAY_OF_MONTH = 3;
    private static final int DAY_OF_WEEK = 5;

    /** Refuses text that is malformed. */
    public static Cron checked(String text, ZoneId zone) {
        Cron cron = new Cron(text, zone);
        try {
            var unused = cron.nextAfter(Instant.EPOCH);
        } catch (NoSuchElementException emptyField) {
            // Quartz takes an L in any field, and fails only when it looks for a time.
            throw Refusal.invalid("'" + text + "' is not a schedule: one of its fields matches no value");
        }
        return cron;
    }

    public static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw Refusal.invalid("'" + name + "' is not a time zone: write it like Europe/Paris or UTC");
        }
    }

    public Optional<Instant> nextAfter(Instant time) {
        return Optional.ofNullable(expression().getNextValidTimeAfter(Date.from(time)))
                .map(Date::toInstant);
    }

    /** Refuses text that is malformed. */
    public CronExpression expression() {
        List<String> fields = new ArrayList<>(
                List.of(NAMED.getOrDefault(text.strip(), text.strip()).split("\\s+", -1)));
        if (fields.size() == 5) {
            fields.add(0, "0");
            fields.set(
                    DAY_OF_WEEK,
                    Texts.commaSeparated(fields.get(DAY_OF_WEEK)).stream()
                            .map(Cron::inQuartzWeekdays)
                            .collect(joining(",")));
        } else if (fields.size() != 6 && fields.size() != 7) {
            throw Refusal.invalid("'" + text
                    + "' is not a schedule: write minute, hour, day, month and weekday, like '30 2 * * 1-5'");
        }
        // Quartz wants exactly one of the two kinds of day left open.
        if (!fields.contains("?")) {
            int open = fields.get(DAY_OF_WEEK).equals("*") ? DAY_OF_WEEK : DAY_OF_MONTH;
            if (!fields.set(open, "?").equals("*")) {
                throw Refusal.invalid(
                        "'" + text + "' names both days of the month and days of the week: make a schedule for each");
            }
        }
        try {
            CronExpression expression = new CronExpression(String.join(" ", fields));
            expression.setTimeZone(TimeZone.getTimeZone(zone));
            return expression;
        } catch (ParseException | RuntimeException malformed) {
            throw Refusal.invalid("'" + text + "' is not a schedule: " + malformed.getMessage());
        }
    }

    /** crontab counts Sunday as 0 and as 7. Names mean the same to both. */
    private static String inQuartzWeekdays(String entry) {
        Matcher ofMonth = WEEKDAY_OF_MONTH.matcher(entry);
        if (ofMonth.matches()) {
            return inQuartzWeekdays(ofMonth.group(1)) + ofMonth.group(2);
        }
        Matcher days = WEEKDAYS.matcher(entry);
        if (entry.equals("*") || !days.matches()) {
            return entry;
        }
        int first = days.group(1) == null ? 0 : Integer.parseInt(days.group(1));
        int last = days.group(2) != null
                ? Integer.parseInt(days.group(2))
                : days.group(1) == null || days.group(3) != null ? 7 : first;
        int step = days.group(3) == null ? 1 : Integer.parseInt(days.group(3));
        return IntStream.iterate(first, day -> day <= (last < first ? last + 7 : last), day -> day + step)
                .mapToObj(day -> Integer.toString(day % 7 + 1))
                .collect(joining(","));
    }
}
