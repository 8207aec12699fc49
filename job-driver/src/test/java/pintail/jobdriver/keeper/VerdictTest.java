package pintail.jobdriver.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.work.Program;

class VerdictTest {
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
        assertThat(Verdict.passed("\uFEFF{\"instances\": " + value + "}\r\n").ask())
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
        assertThat(Verdict.passed(said)).isEqualTo(Verdict.PASSED);
    }

    @Test
    void aNoteIsOneShortLine() {
        assertThat(Verdict.passed("{\"info\": \"two\\nlines\"}").note()).isEqualTo("two lines");
        assertThat(Verdict.failed("x".repeat(999)).note()).hasSize(200).endsWith("x...");
        assertThat(Verdict.failed("😀".repeat(999)).note()).isEqualTo("😀".repeat(98) + "...");
    }

    @ParameterizedTest
    @CsvSource({"false,0,100", "false,2,400", "false,60,1000", "true,0,100", "true,600,10000"})
    void checksSlowDownUntilTheFirstPass(boolean pingOnly, int waitedSeconds, int pauseMillis) {
        var check = new Check(new Check.Alive(), Duration.ofSeconds(10), Duration.ofSeconds(1), 1);
        var spec = new InstanceSpec(pingOnly ? null : new Program.Shell("serve"), null, check);

        assertThat(Checker.pauseBeforeFirstPass(spec, Duration.ofSeconds(waitedSeconds)))
                .hasMillis(pauseMillis);
    }
}
