package pintail.orchestrator.map;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Date;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.quartz.CronExpression;
import pintail.protocol.text.Refusal;

/**
 * A cron expression with its time zone, in crontab's five fields, or in Quartz's six or seven, which start with seconds
 * and count Sunday as 1. Changes of the clocks are treated as cron(8) does.
 */
public record Cron(String text, ZoneId zone) {
    /** Refuses text that is malformed. */
    public static Cron checked(String text, ZoneId zone) {
        CronSyntax syntax = new CronSyntax(text);
        syntax.requireExact();
        try {
            var unused = matchAfter(syntax.expression(), LocalDateTime.ofInstant(Instant.EPOCH, ZoneOffset.UTC));
        } catch (NoSuchElementException emptyField) {
            // Quartz takes an L in any field, and fails only when it looks for a time.
            throw syntax.malformed("one of its fields matches no value");
        }
        return new Cron(text, zone);
    }

    public static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw Refusal.invalid("'" + name + "' is not a time zone: write it like Europe/Paris or UTC");
        }
    }

    /** Stored text that cannot be read has no times, so that it stops no listing. */
    public Optional<Instant> nextAfter(Instant time) {
        try {
            CronSyntax syntax = new CronSyntax(text);
            return syntax.hasFixedTimes()
                    ? nextFixed(syntax.expression(), time)
                    : nextRecurring(syntax.expression(), time);
        } catch (Refusal malformed) {
            return Optional.empty();
        }
    }

    /** A time that the clocks jump over comes at the jump, and one that they repeat comes only the first time. */
    private Optional<Instant> nextFixed(CronExpression expression, Instant time) {
        for (Optional<LocalDateTime> wall = matchAfter(expression, LocalDateTime.ofInstant(time, zone));
                wall.isPresent();
                wall = matchAfter(expression, wall.get())) {
            ZoneOffsetTransition change = zone.getRules().getTransition(wall.get());
            Instant next = change != null && change.isGap()
                    ? change.getInstant()
                    : wall.get().atZone(zone).toInstant();
            if (next.isAfter(time)) {
                return Optional.of(next);
            }
        }
        return Optional.empty();
    }

    /** It comes whenever the clocks show a match, so it keeps its pace through their changes. */
    private Optional<Instant> nextRecurring(CronExpression expression, Instant time) {
        Instant after = time;
        for (Instant period = time; ; ) {
            ZoneOffset offset = zone.getRules().getOffset(period);
            ZoneOffsetTransition change = zone.getRules().nextTransition(period);
            Optional<Instant> next = matchAfter(expression, LocalDateTime.ofInstant(after, offset))
                    .map(wall -> wall.toInstant(offset));
            if (next.isEmpty() || change == null || next.get().isBefore(change.getInstant())) {
                return next;
            }
            period = change.getInstant();
            after = period.minusSeconds(1);
        }
    }

    private static Optional<LocalDateTime> matchAfter(CronExpression expression, LocalDateTime wall) {
        return Optional.ofNullable(expression.getNextValidTimeAfter(Date.from(wall.toInstant(ZoneOffset.UTC))))
                .map(match -> LocalDateTime.ofInstant(match.toInstant(), ZoneOffset.UTC));
    }

    /**
     * Its last time from {@code first}, which is one, to {@code end}. A long outage can hold millions, so it halves.
     */
    public Instant lastBetween(Instant first, Instant end) {
        Instant last = first;
        Instant bound = end;
        while (last.plusSeconds(1).compareTo(bound) <= 0) {
            Instant middle = last.plusSeconds(Duration.between(last, bound).toSeconds() / 2);
            Optional<Instant> later = nextAfter(middle).filter(time -> time.isAfter(middle) && !time.isAfter(end));
            last = later.orElse(last);
            bound = later.isPresent() ? bound : middle;
        }
        return last;
    }
}
