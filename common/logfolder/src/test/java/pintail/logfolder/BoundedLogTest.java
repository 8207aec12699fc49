package pintail.logfolder;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoundedLogTest {
    private static final String OUTPUT =
            IntStream.range(0, 20_000).mapToObj(line -> line + "\n").collect(joining());

    @TempDir
    Path folder;

    @Test
    void keepsAllUpToTheLimitOrWithNone() throws IOException {
        for (long limit : new long[] {0, OUTPUT.length()}) {
            Path file = folder.resolve(limit + ".log");
            try (BoundedLog log = BoundedLog.open(file, 0077, limit)) {
                log.write(OUTPUT.getBytes(US_ASCII));
            }
            assertThat(file).hasContent(OUTPUT);
        }
    }

    @Test
    void holdsTheStartAndTheEndAfterEveryWriteAndAcrossReopening() throws IOException {
        Path file = folder.resolve("a.log");
        for (int from = 0; from < 100_000; from += 20_000) {
            try (BoundedLog log = BoundedLog.open(file, 0077, 5000)) {
                for (int at = from; at < from + 20_000; at += 10_000) {
                    log.write(OUTPUT.getBytes(US_ASCII), at, 10_000);
                    assertStartAndEnd(file, OUTPUT.substring(0, at + 10_000));
                    assertThat(Files.size(file)).isBetween(1024 + 1250L, 5000L);
                }
            }
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).containsExactly("a.log");
    }

    @Test
    void truncatesWhenNoCopyCanBeMade() throws IOException {
        Path file = folder.resolve("a.log");
        Files.createDirectories(folder.resolve("a.log.part/obstacle"));
        try (BoundedLog log = BoundedLog.open(file, 0077, 5000)) {
            log.write(OUTPUT.getBytes(US_ASCII));
        }
        assertStartAndEnd(file, OUTPUT);
    }

    @Test
    void goesOnAfterItsRemovalAndDespiteAnInterrupt() throws IOException {
        Path file = folder.resolve("a.log");
        try (BoundedLog log = BoundedLog.open(file, 0077, 5000)) {
            Files.delete(file);
            Thread.currentThread().interrupt();
            log.write(OUTPUT.getBytes(US_ASCII));
            assertThat(Thread.interrupted()).isTrue();
        }
        assertStartAndEnd(file, OUTPUT.substring(5000));
    }

    private static void assertStartAndEnd(Path file, String output) throws IOException {
        try (FileChannel log = FileChannel.open(file)) {
            LogGap gap = LogGap.find(log).orElseThrow();
            assertThat(Files.readString(file))
                    .isEqualTo(output.substring(0, 1024) + "\nducc: " + gap.dropped()
                            + " bytes were dropped here, at the log limit (ducc.share.log.max)\n"
                            + output.substring((int) gap.end()));
        }
    }
}
