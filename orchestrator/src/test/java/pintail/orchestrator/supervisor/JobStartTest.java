package pintail.orchestrator.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.orchestrator.Requests;
import pintail.protocol.WorkId;
import pintail.protocol.units.Sizes;

/** What a job is granted before its driver has said a word. */
class JobStartTest extends SupervisedCluster {
    private WorkId submitWith(String options) {
        return submit(Requests.spec("'command': ['true'], 'cpus': 0.25, " + options));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'range': '1-100'                 | 8
            'range': '1-3'                   | 3
            'range': '1-3', 'header': true   | 2
            'range': '1-5', 'pipelines': 2   | 3
            'range': '1-100', 'stream': true | 1
            'lines': 'items.txt'             | 1
            """)
    void aCommandJobGetsAProcessForEachItemThatIsKnown(String options, int processes) {
        assertThat(wanted(submitWith(options))).hasSize(1 + processes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'range': '1-1'       | 64M
            'generator': 'seq 3' | 256M
            """)
    void onlyADriverWithUserCodeHasALargeShare(String source, String driver) {
        WorkId job = submitWith("'memory': '300M', " + source);

        assertThat(map.processesOf(job))
                .extracting(
                        process -> Sizes.format(process.placement().resources().memory()))
                .containsExactly(driver, "300M");
    }

    @Test
    void driversAreLimitedByTheMemoryThatTheyHold() {
        addNode("n1", "10G");
        String small = "'command': ['true'], 'cpus': 0.05, 'memory': '4M', ";
        IntStream.range(0, 12).forEach(job -> submit(Requests.spec(small + "'range': '1-1'")));

        assertThat(wanted(submit(Requests.spec(small + "'generator': 'seq 3'"))))
                .hasSize(2);
        assertThat(map.get(submit(Requests.spec(small + "'range': '1-1'")))
                        .status()
                        .waiting())
                .isEqualTo("the cluster runs 13 jobs, as many as it keeps drivers for");
    }
}
