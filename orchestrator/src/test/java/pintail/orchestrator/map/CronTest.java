package pintail.orchestrator.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.protocol.text.Refusal;

class CronTest {
    private static final Instant FRIDAY_NOON = Instant.parse("2027-01-01T12:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */15 * * * *     | UTC          | 2027-01-01T12:15:00Z
            30 2 * * *       | Europe/Paris | 2027-01-02T01:30:00Z
            0 9 * * 1-5      | UTC          | 2027-01-04T09:00:00Z
            0 9 * * 0        | UTC          | 2027-01-03T09:00:00Z
            0 9 * * 7        | UTC          | 2027-01-03T09:00:00Z
            0 9 * * 5-7      | UTC          | 2027-01-02T09:00:00Z
            0 9 * * tue      | UTC          | 2027-01-05T09:00:00Z
            0 0 15 * *       | UTC          | 2027-01-15T00:00:00Z
            @daily           | UTC          | 2027-01-02T00:00:00Z
            0/2 * * * * ?    | UTC          | 2027-01-01T12:00:02Z
            */2 * * * * *    | UTC          | 2027-01-01T12:00:02Z
            0 0 9 ? * 1      | UTC          | 2027-01-03T09:00:00Z
            0 0 1 jan-dec/3 * | UTC         | 2027-04-01T00:00:00Z
            0 0 1 April *    | UTC          | 2027-04-01T00:00:00Z
            0 9 * * tue-sat/3 | UTC         | 2027-01-05T09:00:00Z
            0 9 * * 1-5/9    | UTC          | 2027-01-04T09:00:00Z
            0 9 * * friL     | UTC          | 2027-01-29T09:00:00Z
            0 0 9 ? * TUE-SAT/3 | UTC       | 2027-01-05T09:00:00Z
            """)
    void theNextTime(String text, ZoneId zone, Instant next) {
        assertThat(Cron.checked(text, zone).nextAfter(FRIDAY_NOON)).contains(next);
    }

    /** In Paris, 02:00 becomes 03:00 at 01:00Z on 28 March, and 03:00 becomes 02:00 at 01:00Z on 31 October. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *    | 03-27T12:00 | 03-28T01:00 03-29T00:30
            0,30 2,3 * * * | 03-27T12:00 | 03-28T01:00 03-28T01:30 03-29T00:00
            30 * * * *    | 03-28T00:00 | 03-28T00:30 03-28T01:30
            30 2 * * *    | 10-30T12:00 | 10-31T00:30 11-01T01:30
            30 2 * * *    | 10-31T01:10 | 11-01T01:30
            30 * * * *    | 10-31T00:00 | 10-31T00:30 10-31T01:30 10-31T02:30
            */30 2 * * *  | 10-30T12:00 | 10-31T00:00 10-31T00:30 10-31T01:00 10-31T01:30 11-01T01:00
            """)
    void aChangeOfTheClocksSkipsAndRepeatsNoFixedTime(String text, String from, String times) {
        Cron cron = Cron.checked(text, ZoneId.of("Europe/Paris"));
        Instant time = Instant.parse("2027-" + from + ":00Z");
        for (String expected : times.split(" ", -1)) {
            time = cron.nextAfter(time).orElseThrow();
            assertThat(time).isEqualTo(Instant.parse("2027-" + expected + ":00Z"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "every day,is not a schedule",
        "61 * * * *,is not a schedule",
        "* * * L *,matches no value",
        "*/0 * * * *,a step cannot be 0",
        "0 0 * * mon-fri/0,a step cannot be 0",
        "0 1-5x * * *,is not a schedule",
        "0 0 1 * 1,both days of the month and days of the week"
    })
    void aBadScheduleNamesItsCause(String text, String cause) {
        assertThatThrownBy(() -> Cron.checked(text, ZoneOffset.UTC))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }
}
