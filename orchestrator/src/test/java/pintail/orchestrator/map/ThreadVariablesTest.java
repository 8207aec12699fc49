package pintail.orchestrator.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.orchestrator.Requests;
import pintail.protocol.Json;

class ThreadVariablesTest {
    private static Map<String, String> inShare(Map<String, String> submitted, long milliCpus, int programs) {
        Map<String, String> environment = new TreeMap<>(submitted);
        ThreadVariables.addTo(environment, milliCpus, programs);
        return environment;
    }

    @ParameterizedTest
    @CsvSource({"1000, 1, 1", "50, 1, 1", "2500, 1, 2", "8000, 3, 2", "1000, 8, 1", "64000, 1, 64"})
    void eachProgramGetsTheWholeCpusOfItsPart(long milliCpus, int programs, String threads) {
        assertThat(inShare(Map.of(), milliCpus, programs))
                .containsEntry("OMP_NUM_THREADS", threads)
                .containsEntry("OPENBLAS_NUM_THREADS", threads)
                .containsEntry("RAYON_NUM_THREADS", threads);
    }

    @Test
    void nothingOverridesAValueOfTheUser() {
        assertThat(inShare(Map.of("OMP_NUM_THREADS", "7", "NUMBA_NUM_THREADS", "5"), 2000, 1))
                .containsEntry("OMP_NUM_THREADS", "7")
                .containsEntry("NUMBA_NUM_THREADS", "5")
                .containsEntry("RAYON_NUM_THREADS", "2")
                .doesNotContainKey("MKL_NUM_THREADS");
    }

    @Test
    void workSubmittedFromAShareInheritsOnlyTheValuesOfItsUser() {
        Map<String, String> outer = inShare(Map.of("NUMBA_NUM_THREADS", "2"), 2000, 1);
        outer.put("RAYON_NUM_THREADS", "3");

        WorkSpec inner = Requests.job("'inherited_env': " + Json.write(outer));

        assertThat(inShare(inner.task().context().environment(), 8000, 1))
                .containsEntry("OMP_NUM_THREADS", "8")
                .containsEntry("MKL_NUM_THREADS", "8")
                .containsEntry("NUMBA_NUM_THREADS", "2")
                .containsEntry("RAYON_NUM_THREADS", "3");
    }
}
