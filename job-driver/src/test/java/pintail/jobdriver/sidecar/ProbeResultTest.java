package pintail.jobdriver.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.work.Program;

class ProbeResultTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3           | 3          | false
            0           | 0          | false
            2.0         | 2          | false
            99999999999 | 2147483647 | false
            "+1"        | 1          | true
            "-2"        | -2         | true
            """)
    void aCheckMayAskForInstances(String value, int instances, boolean relative) {
        assertThat(ProbeResult.passed("\uFEFF{\"instances\": " + value + "}\r\n")
                        .ask())
                .isEqualTo(new InstanceReport.Ask(instances, relative));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ok",
                "3",
                "null",
                "[3]",
                "{\"instances\": 3",
                "{\"instances\": -1}",
                "{\"instances\": 1.5}",
                "{\"instances\": 1e999}",
                "{\"instances\": \"3\"}",
                "{\"instances\": \"+x\"}",
                "{\"instances\": null}"
            })
    void anythingElseIsAPlainPass(String said) {
        assertThat(ProbeResult.passed(said)).isEqualTo(ProbeResult.PASSED);
    }

    @Provide
    Arbitrary<String> slips() {
        return Arbitraries.oneOf(
                Arbitraries.strings().withChars("019e.+-\",:{}[]\\\n").ofMaxLength(4),
                Arbitraries.of("9".repeat(1001), "e9999999999", "\\u001b", "\\ud83d".repeat(300), "[".repeat(999)));
    }

    @Property(seed = "1", tries = 1000)
    void noSlipInAnAnswerFailsTheCheckOrAsksForFewerThanNone(
            @ForAll("slips") String slip,
            @ForAll @IntRange(max = 30) int place,
            @ForAll @IntRange(max = 3) int dropped) {
        ProbeResult result = ProbeResult.passed(new StringBuilder("{\"instances\": 12, \"info\": \"ok\"}")
                .replace(place, place + dropped, slip)
                .toString());

        assertThat(result.passed()).isTrue();
        assertThat(result.note()).doesNotContainPattern("\\p{Cc}").hasSizeLessThanOrEqualTo(200);
        if (result.ask() != null && !result.ask().relative()) {
            assertThat(result.ask().instances()).isNotNegative();
        }
    }

    @Test
    void aNoteIsOneShortLine() {
        assertThat(ProbeResult.passed("{\"info\": \"two\\nlines\"}").note()).isEqualTo("two lines");
        assertThat(ProbeResult.failed("x".repeat(999)).note()).hasSize(200).endsWith("x...");
        assertThat(ProbeResult.failed("😀".repeat(999)).note()).isEqualTo("😀".repeat(98) + "...");
    }

    @ParameterizedTest
    @CsvSource({"false,0,100", "false,2,400", "false,60,1000", "true,0,100", "true,600,10000"})
    void checksSlowDownUntilTheFirstPass(boolean pingOnly, int waitedSeconds, int pauseMillis) {
        var check = new Check(new Check.Alive(), Duration.ofSeconds(10), Duration.ofSeconds(1), 1);
        var spec = new InstanceSpec(pingOnly ? null : new Program.Shell("serve"), null, check, null);

        assertThat(HealthChecker.pauseBeforeFirstPass(spec, Duration.ofSeconds(waitedSeconds)))
                .hasMillis(pauseMillis);
    }
}
