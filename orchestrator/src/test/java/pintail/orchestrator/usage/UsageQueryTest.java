package pintail.orchestrator.usage;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import pintail.protocol.text.Refusal;

class UsageQueryTest {
    private static final Instant NOW = Instant.parse("2027-01-05T10:00:00Z");

    private static Instant read(String text) {
        return requireNonNull(UsageQuery.parse(text, null, "", null, null).from())
                .seenFrom(NOW);
    }

    @Property(seed = "1", tries = 100)
    void aTimeReadsTheSameInEachOfItsForms(
            @ForAll @IntRange(min = 1, max = 100_000) int hoursAgo, @ForAll @IntRange(min = -12, max = 14) int zone) {
        Instant time = NOW.minus(Duration.ofHours(hoursAgo));

        assertThat(read(hoursAgo + "h")).isEqualTo(time);
        assertThat(read(" " + time.atOffset(ZoneOffset.ofHours(zone)) + " ")).isEqualTo(time);
        assertThat(read(LocalDate.ofInstant(time, ZoneOffset.UTC).toString()))
                .isEqualTo(time.truncatedTo(ChronoUnit.DAYS));
    }

    @Property(seed = "1", tries = 300)
    void anyOtherTextIsAnEarlierTimeOrNamedAsNone(
            @ForAll boolean dated,
            @ForAll @Chars({'0', '1', '9', '-', 'T', ':', 'Z', 'd', 'h'}) @StringLength(min = 1, max = 12)
                    String rest) {
        String text = (dated ? "2026-" : "") + rest;
        try {
            assertThat(read(text)).isBeforeOrEqualTo(NOW);
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageStartingWith("'" + text + "' is not a time");
        }
    }
}
