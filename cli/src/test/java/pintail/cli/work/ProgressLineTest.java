package pintail.cli.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.client.Works;

class ProgressLineTest {
    private final ProgressLine progress = new ProgressLine();

    private String line(int second, Works work) {
        return progress.line(work.view(), Duration.ofSeconds(second));
    }

    @Test
    void theRateLeavesOutTheTimeSpentWaiting() {
        assertThat(line(0, Works.job().with("state", "WaitingForResources").with("reason", "n1 is\nfull")))
                .isEqualTo("job 12 WaitingForResources: n1 is full");
        assertThat(line(20, Works.job().items(100L, 0, 0)))
                .isEqualTo("job 12  [------------------------]  0/100 done  0 failed");
        assertThat(line(22, Works.job().items(100L, 48, 2)))
                .isEqualTo("job 12  [############------------]  48/100 done  2 failed  25/s  2s left");
    }

    @Test
    void anUnknownTotalHasNeitherBarNorEstimate() {
        line(0, Works.job().items(null, 1, 0));

        assertThat(line(120, Works.job().items(null, 4, 0))).isEqualTo("job 12  4 done  0 failed  1.5/min");
    }

    @Test
    void theRateFollowsAChangeOfPace() {
        IntStream.range(0, 100).forEach(second -> line(second, Works.job().items(10_000L, second, 0)));
        IntStream.range(0, 40).forEach(second -> line(100 + second, Works.job().items(10_000L, 100 + second * 10L, 0)));

        assertThat(line(140, Works.job().items(10_000L, 500, 0))).endsWith("10/s  15m50s left");
    }
}
