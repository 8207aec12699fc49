package pintail.protocol.units;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final Duration FIRST = Duration.ofSeconds(10);
    private static final Duration LONGEST = Duration.ofMinutes(1);

    @Test
    void waitsDoubleUpToTheLimitWhoeverCounts() {
        Backoff backoff = new Backoff(FIRST, LONGEST);
        int earlier = 0;
        for (int seconds : new int[] {10, 20, 40, 60, 60}) {
            assertThat(backoff.peek()).hasSeconds(seconds);
            assertThat(backoff.next()).hasSeconds(seconds);
            assertThat(Backoff.after(earlier++, FIRST, LONGEST)).hasSeconds(seconds);
        }
        backoff.reset();

        assertThat(backoff.next()).isEqualTo(FIRST);
        assertThat(Backoff.after(Integer.MAX_VALUE, FIRST, LONGEST)).isEqualTo(LONGEST);
    }
}
