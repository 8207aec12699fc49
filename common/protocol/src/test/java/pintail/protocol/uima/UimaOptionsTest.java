package pintail.protocol.uima;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Sizes;

class UimaOptionsTest {
    private static final Map<WorkOption, String> MINIMAL = Map.of(
            WorkOption.DRIVER_DESCRIPTOR_CR,
            "a.Reader",
            WorkOption.PROCESS_DESCRIPTOR_AE,
            "ae.xml",
            WorkOption.CLASSPATH,
            "lib/*");

    private static UimaJob read(Map<WorkOption, String> changes) {
        return UimaOptions.read(option -> Optional.ofNullable(changes.getOrDefault(option, MINIMAL.get(option))));
    }

    @Test
    void theDefaultsAreDuccs() {
        UimaJob job = read(Map.of());

        assertThat(job.errors()).isEqualTo(new UimaJob.Errors(null, null, 15, 0, new UimaJob.Window(1, 1)));
        assertThat(job.driverJvm().heap()).contains(300 * Sizes.MIB);
        assertThat(job.withDefaultHeap(4 * Sizes.GIB).processJvm().heap()).contains(3 * Sizes.GIB);
    }

    @Test
    void aUsersTextReachesTheJvmAsWholeArguments() {
        UimaJob job = read(Map.of(
                WorkOption.JVM, "/opt/java",
                WorkOption.DRIVER_JVM_ARGS, "-Xmx1g -Dname='$(a b)' ",
                WorkOption.DRIVER_DESCRIPTOR_CR_OVERRIDES, "Query=\"x=1; y\" Empty="));

        assertThat(job.driverCommand("/lib"))
                .containsExactly(
                        "/opt/java",
                        "-Xmx300M",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx1g",
                        "-Dname=$(a b)",
                        "-javaagent:/lib/pintail.uima.jar",
                        "-cp",
                        "lib/*",
                        "pintail.uima.Main",
                        "driver",
                        "CR=a.Reader",
                        "CR.override=Empty=",
                        "CR.override=Query=x=1; y",
                        "AE=ae.xml");
        assertThat(job.readerMemory()).isEqualTo(Sizes.GIB + 192 * Sizes.MIB);
    }

    @Test
    void aBareTimeIsInMinutesAndADebuggerLiftsIt() {
        assertThat(read(Map.of(WorkOption.PROCESS_GET_META_TIME_MAX, "5")).firstContact())
                .hasMinutes(5);
        assertThat(read(Map.of(WorkOption.PROCESS_DEBUG, "desk:8000")).firstContact())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        DRIVER_DESCRIPTOR_CR | '' | needs driver_descriptor_CR
        PROCESS_DESCRIPTOR_AE | ' ' | needs process_descriptor_AE
        CLASSPATH | '' | needs a classpath
        PROCESS_DESCRIPTOR_DD | dd.xml | cannot go with
        PROCESS_DESCRIPTOR_CC_OVERRIDES | a=1 | process_descriptor_CC_overrides needs process_descriptor_CC
        PROCESS_DESCRIPTOR_AE_OVERRIDES | =1 | is not name=value
        PROCESS_ERROR_WINDOW_THRESHOLD | 2 | is over process_error_window_size
        DRIVER_EXCEPTION_HANDLER_ARGUMENTS | max_errors=3 | takes max_job_errors
        DRIVER_DEBUG | 8000 | is not an address
        """)
    void badOptionsAreRefusedByName(WorkOption option, String text, String message) {
        assertThatThrownBy(() -> read(Map.of(option, text)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }
}
