package pintail.webserver.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.springframework.web.ErrorResponseException;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;

class RequestRatesTest {
    private Instant now = Instant.parse("2027-01-05T10:00:00Z");

    private RequestRates rates(int perSecond) {
        return new RequestRates(Settings.DEFAULTS.with(Setting.REQUEST_RATE, Integer.toString(perSecond)), () -> now);
    }

    /** Sends requests until one is refused. */
    private static int admitted(RequestRates rates, String caller) {
        for (int count = 0; ; count++) {
            try {
                rates.admit(caller);
            } catch (ErrorResponseException tooMany) {
                return count;
            }
        }
    }

    @Property(seed = "1", tries = 30)
    void aGreedyCallerGetsTheBurstAndThenExactlyTheRate(
            @ForAll @IntRange(min = 1, max = 50) int perSecond,
            @ForAll @Size(max = 15) List<@IntRange(max = 3000) Integer> pauses) {
        RequestRates rates = rates(perSecond);
        long total = admitted(rates, "ann");
        long elapsed = 0;
        for (int pause : pauses) {
            now = now.plusMillis(pause);
            elapsed += pause;
            total += admitted(rates, "ann");
        }

        assertThat(total).isEqualTo(5L * perSecond + elapsed * perSecond / 1000);
        assertThat(admitted(rates, "bob")).isEqualTo(5 * perSecond);
    }

    @Test
    void aLongPauseSavesUpOneBurstAndIdleCallersAreForgotten() {
        RequestRates rates = rates(2);
        IntStream.range(0, 100).forEach(user -> rates.admit("user" + user));
        now = now.plusSeconds(3600);

        assertThat(admitted(rates, "user1")).isEqualTo(10);
        assertThat(rates.buckets).containsOnlyKeys("user1");
    }

    @Test
    void aClockThatIsSetBackShutsNobodyOut() {
        RequestRates rates = rates(2);
        assertThat(admitted(rates, "ann")).isEqualTo(10);
        now = now.minusSeconds(3600);
        assertThat(admitted(rates, "ann")).isZero();
        now = now.plusSeconds(1);

        assertThat(admitted(rates, "ann")).isEqualTo(2);
    }
}
