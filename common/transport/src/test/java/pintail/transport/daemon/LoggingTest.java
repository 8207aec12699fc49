package pintail.transport.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.daemon.LogLevel;
import pintail.protocol.daemon.LogLevels;
import pintail.protocol.daemon.LogProperties;

class LoggingTest {
    private final LoggerContext logging = new LoggerContext();
    private final Logger log = logging.getLogger("test");

    @TempDir
    Path home;

    @BeforeEach
    void prepare() {
        logging.setMDCAdapter(new LogbackMDCAdapter());
    }

    @AfterEach
    void restore() {
        logging.stop();
        Loggers.change(new LogLevels.Change("info", null));
    }

    @Test
    void aLogRotatesWithinItsBoundsWhateverItsFolderIsCalled() throws IOException {
        Path folder = home.resolve("100%d (a\\b)");
        new LogFile(logging, folder.resolve("head.log"), 1000, 2);
        IntStream.range(0, 200).forEach(line -> log.info("line {}", line));

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("head.log", "head.log.1", "head.log.2");
        assertThat(Files.size(folder.resolve("head.log.1"))).isBetween(1000L, 1100L);
        assertThat(folder.resolve("head.log")).content().endsWith("line 199\n");
    }

    @Test
    void loggingResumesOnceTheDiskHasRoom() throws IOException {
        Path file = Files.createSymbolicLink(home.resolve("head.log"), Path.of("/dev/full"));
        LogFile logFile = new LogFile(logging, file, 1000, 2);
        log.info("lost");
        logFile.reopenIfNeeded();

        Files.delete(file);
        Files.createFile(file);
        logFile.reopenIfNeeded();
        log.info("kept");
        assertThat(file).content().contains("could not be written").endsWith("kept\n");
    }

    @Test
    void rawOutputMovesAsideOnceItIsLarge() throws IOException {
        Path file = Files.write(home.resolve("head.out"), new byte[(int) LogProperties.MAX_OUTPUT_BYTES + 1]);
        RawOutput.trim(file);
        RawOutput.trim(file);
        assertThat(file).isEmptyFile();
        assertThat(home.resolve("head.out.1")).hasSize(LogProperties.MAX_OUTPUT_BYTES + 1);
    }

    @Test
    void aLevelHoldsForAllBeneathIt() {
        Logger own = LoggerFactory.getLogger(LoggingTest.class);
        Loggers.change(new LogLevels.Change("DEBUG", "LoggingTest"));
        assertThat(own.isDebugEnabled()).isTrue();

        assertThat(Loggers.change(new LogLevels.Change("warn", null)).levels())
                .isEqualTo(Map.of("pintail", LogLevel.WARN));
        assertThat(own.isInfoEnabled()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROOT", "", "org.apache.activemq", "activemq", "pintail.none"})
    void noLibraryCanBeRaised(String logger) {
        Loggers.change(new LogLevels.Change("trace", null));
        assertThatThrownBy(() -> Loggers.change(new LogLevels.Change("trace", logger)))
                .hasMessageContaining("Pintail's own");
        assertThat(LoggerFactory.getLogger("org.apache.activemq.x").isInfoEnabled())
                .isFalse();
    }
}
