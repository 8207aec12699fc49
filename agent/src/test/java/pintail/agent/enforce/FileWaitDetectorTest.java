package pintail.agent.enforce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileWaitDetectorTest {
    @TempDir
    Path home;

    @Test
    void aProcessThatCannotOpenItsFileWaitsAndOneThatSleepsDoesNot() throws IOException {
        Process opening = new ProcessBuilder("sh", "-c", "mkfifo pipe && exec cat pipe")
                .directory(home.toFile())
                .start();
        Process sleeping = new ProcessBuilder("sleep", "600").start();
        FileWaitDetector ofOpening = new FileWaitDetector();
        FileWaitDetector ofSleeping = new FileWaitDetector();
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                assertThat(ofSleeping.waiting(() -> List.of(sleeping.pid()))).isFalse();
                return ofOpening.waiting(() -> List.of(opening.pid()));
            });
        } finally {
            opening.destroy();
            sleeping.destroy();
        }
    }
}
