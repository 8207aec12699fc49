package pintail.orchestrator.map;

import static java.util.stream.Collectors.joining;

import java.text.ParseException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.quartz.CronExpression;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Turns crontab's five fields, or Quartz's six or seven, into fields that Quartz reads as they were meant. */
final class CronSyntax {
    private static final Map<String, String> NAMED = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final List<String> DAYS = List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat");

    /** A name's first three letters decide. A last L is left, since it means the last such day of a month. */
    private static final Pattern NAME = Pattern.compile("(?i)([a-z]{3})(?:il|[a-km-z]*)");

    private static final Pattern ENTRY =
            Pattern.compile("(?i)(?:\\*|\\d+(?:-\\d+)?|)(?:/0*[1-9]\\d*)?|\\?|L(?:-\\d+)?W?|\\d+(?:[LW]|#\\d)");
    private static final Pattern WEEKDAYS = Pattern.compile("(?:\\*|0*([0-7])(?:-0*([0-7]))?)(?:/(\\d{1,9}))?");

    /** Such as {@code 1#2}, a month's second Monday, or {@code 5L}, its last Friday. */
    private static final Pattern WEEKDAY_OF_MONTH = Pattern.compile("0*([0-7])(#\\d|[Ll])");

    private static final int MINUTE = 1;
    private static final int HOUR = 2;
    private static final int DAY_OF_MONTH = 3;
    private static final int MONTH = 4;
    private static final int DAY_OF_WEEK = 5;

    private final String text;
    private final List<String> fields;
    private final boolean crontab;

    /** Names become numbers, because Quartz ignores a step that follows a name. */
    CronSyntax(String text) {
        this.text = text;
        fields = new ArrayList<>(
                List.of(NAMED.getOrDefault(text.strip(), text.strip()).split("\\s+", -1)));
        crontab = fields.size() == 5;
        if (crontab) {
            fields.add(0, "0");
        } else if (fields.size() != 6 && fields.size() != 7) {
            throw malformed("write minute, hour, day, month and weekday, like '30 2 * * 1-5'");
        }
        fields.set(MONTH, numbered(fields.get(MONTH), MONTHS, 1));
        fields.set(DAY_OF_WEEK, numbered(fields.get(DAY_OF_WEEK), DAYS, crontab ? 0 : 1));
    }

    private static String numbered(String field, List<String> names, int first) {
        return NAME.matcher(field).replaceAll(name -> {
            int index = names.indexOf(name.group(1).toLowerCase(Locale.ROOT));
            return index < 0 ? name.group() : Integer.toString(first + index);
        });
    }

    /** Refuses what Quartz would pass over in silence, such as a step of 0 or text after a number. */
    void requireExact() {
        for (String field : fields) {
            for (String entry : field.split(",", -1)) {
                if (entry.matches(".*/0+")) {
                    throw malformed("a step cannot be 0");
                }
                if (entry.isEmpty() || !ENTRY.matcher(entry).matches()) {
                    throw malformed("each field must list values, ranges or *, the last two perhaps with a /step");
                }
            }
        }
    }

    /** Whether it names times of day, as opposed to recurring through every hour or every minute. */
    boolean hasFixedTimes() {
        return !fields.get(MINUTE).startsWith("*") && !fields.get(HOUR).startsWith("*");
    }

    /** In UTC, so that it matches wall-clock times and knows no change of the clocks. */
    CronExpression expression() {
        List<String> quartz = new ArrayList<>(fields);
        if (crontab) {
            quartz.set(
                    DAY_OF_WEEK,
                    Texts.commaSeparated(quartz.get(DAY_OF_WEEK)).stream()
                            .map(CronSyntax::inQuartzWeekdays)
                            .collect(joining(",")));
        }
        // Quartz wants exactly one of the two kinds of day left open.
        if (!quartz.contains("?")) {
            int open = quartz.get(DAY_OF_WEEK).equals("*") ? DAY_OF_WEEK : DAY_OF_MONTH;
            if (!quartz.set(open, "?").equals("*")) {
                throw Refusal.invalid(
                        "'" + text + "' names both days of the month and days of the week: make a schedule for each");
            }
        }
        try {
            CronExpression expression = new CronExpression(String.join(" ", quartz));
            expression.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
            return expression;
        } catch (ParseException | RuntimeException failure) {
            throw malformed(String.valueOf(failure.getMessage()));
        }
    }

    Refusal malformed(String why) {
        return Refusal.invalid("'" + text + "' is not a schedule: " + why);
    }

    /** crontab counts Sunday as 0 and as 7. */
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
        int step = days.group(3) == null ? 1 : Math.max(1, Integer.parseInt(days.group(3)));
        return IntStream.iterate(first, day -> day <= (last < first ? last + 7 : last), day -> day + step)
                .mapToObj(day -> Integer.toString(day % 7 + 1))
                .collect(joining(","));
    }
}
