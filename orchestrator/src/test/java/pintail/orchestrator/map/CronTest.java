package pintail.orchestrator.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.protocol.Refusal;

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
            """)
    void theNextTime(String text, ZoneId zone, Instant next) {
        assertThat(new Cron(text, zone).nextAfter(FRIDAY_NOON)).contains(next);
    }

    @ParameterizedTest
    @CsvSource({
        "every day,is not a schedule",
        "61 * * * *,is not a schedule",
        "* * * L *,matches no value",
        "0 0 1 * 1,both days of the month and days of the week"
    })
    void aBadScheduleNamesItsCause(String text, String cause) {
        assertThatThrownBy(() -> Cron.checked(text, ZoneOffset.UTC))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }
}
