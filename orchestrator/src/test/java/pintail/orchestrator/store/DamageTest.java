package pintail.orchestrator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.text.Refusal;

class DamageTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"missing", "empty", "only its header", "cut in half", "noise"})
    void aDamagedFileIsNamedAndNeverTakenForANewCluster(String damage) throws IOException {
        try (StoreFixture head = new StoreFixture(folder)) {
            IntStream.range(0, 20).forEach(each -> head.submitJob());
        }
        Path file = folder.resolve("pintail.mv.db");
        byte[] bytes = Files.readAllBytes(file);
        Files.delete(file);
        if (damage.equals("noise")) {
            new Random(1).nextBytes(bytes);
        }
        int kept = Map.of("empty", 0, "only its header", 8192, "cut in half", 8192 + (bytes.length - 8192) / 2)
                .getOrDefault(damage, bytes.length);
        if (!damage.equals("missing")) {
            Files.write(file, Arrays.copyOf(bytes, kept));
        }

        assertThatThrownBy(() -> new StoreFixture(folder))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(file + " is damaged", "ducc restore");
        assertThat(file.toFile().length()).as("the evidence").isEqualTo(damage.equals("missing") ? 0 : kept);
    }

    @Test
    void aFileThatHasGoneBackInTimeIsUsedOnlyOnRequest() throws IOException {
        Path file = folder.resolve("pintail.mv.db");
        new StoreFixture(folder).close();
        byte[] old = Files.readAllBytes(file);
        try (StoreFixture head = new StoreFixture(folder)) {
            head.submitJob();
        }
        Files.write(file, old);
        assertThatThrownBy(() -> new StoreFixture(folder))
                .hasMessageContainingAll("lacks the last 2 commits", "pintail.commits");

        Files.delete(folder.resolve("pintail.commits"));
        try (StoreFixture head = new StoreFixture(folder)) {
            assertThat(head.published.works()).isEmpty();
        }
    }
}
