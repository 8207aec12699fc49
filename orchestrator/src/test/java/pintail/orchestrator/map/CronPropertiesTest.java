package pintail.orchestrator.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import pintail.protocol.text.Refusal;

class CronPropertiesTest {
    private static final LocalDate NEW_YEAR = LocalDate.parse("2027-01-01");

    private static int weekdayOf(LocalDate day) {
        return day.getDayOfWeek().getValue() % 7;
    }

    /** Compares with a walk through the calendar. */
    private static void assertNextNoon(String weekdays, LocalDate from, Predicate<LocalDate> due) {
        LocalDate next = Stream.iterate(from, day -> day.plusDays(1))
                .filter(due)
                .findFirst()
                .orElseThrow();
        assertThat(new Cron("0 12 * * " + weekdays, ZoneOffset.UTC)
                        .nextAfter(from.atStartOfDay().toInstant(ZoneOffset.UTC)))
                .contains(next.atTime(12, 0).toInstant(ZoneOffset.UTC));
    }

    @Property(seed = "1", tries = 40)
    void listedWeekdaysCountAsInCrontab(
            @ForAll @Size(min = 1, max = 4) Set<@IntRange(max = 7) Integer> days,
            @ForAll boolean padded,
            @ForAll @IntRange(max = 365) int start) {
        assertNextNoon(
                days.stream().map(day -> (padded ? "0" : "") + day).collect(Collectors.joining(",")),
                NEW_YEAR.plusDays(start),
                day -> days.stream().anyMatch(listed -> listed % 7 == weekdayOf(day)));
    }

    @Property(seed = "1", tries = 40)
    void aRangeOfWeekdaysGoesInSteps(
            @ForAll @IntRange(max = 6) int first,
            @ForAll @IntRange(min = 1, max = 3) int step,
            @ForAll @IntRange(max = 365) int start) {
        assertNextNoon(
                first + "-6/" + step,
                NEW_YEAR.plusDays(start),
                day -> weekdayOf(day) >= first && (weekdayOf(day) - first) % step == 0);
    }

    @Property(seed = "1", tries = 40)
    void aWeekdayOfTheMonthCountsAsInCrontab(
            @ForAll @IntRange(max = 7) int weekday,
            @ForAll @IntRange(min = 1, max = 4) int week,
            @ForAll @IntRange(max = 365) int start) {
        LocalDate from = NEW_YEAR.plusDays(start);
        assertNextNoon(
                weekday + "#" + week,
                from,
                day -> weekdayOf(day) == weekday % 7 && (day.getDayOfMonth() + 6) / 7 == week);
        assertNextNoon(
                weekday + "L",
                from,
                day -> weekdayOf(day) == weekday % 7 && day.plusWeeks(1).getMonth() != day.getMonth());
    }

    @Provide
    Arbitrary<List<String>> fields() {
        return Arbitraries.oneOf(
                        Arbitraries.just("*"),
                        Arbitraries.of("*", "?", "1", "5", "1-5", "*/2", "L", "mon", "jan", "2030"),
                        Arbitraries.of("*", "0", "1", "31"),
                        Arbitraries.strings()
                                .withChars("0179*/-,#LW?é")
                                .ofMinLength(1)
                                .ofMaxLength(4))
                .list()
                .ofMinSize(4)
                .ofMaxSize(7);
    }

    @Property(seed = "1", tries = 400)
    void anyTextIsRefusedByNameOrHasOnlyLaterTimes(@ForAll("fields") List<String> fields) {
        String text = String.join(" ", fields);
        Instant now = NEW_YEAR.atStartOfDay().toInstant(ZoneOffset.UTC);
        try {
            Cron.checked(text, ZoneOffset.UTC)
                    .nextAfter(now)
                    .ifPresent(next -> assertThat(next).isAfter(now));
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageStartingWith("'" + text + "'");
        }
    }
}
