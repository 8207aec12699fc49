package pintail.cli.provision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFollowerTest {
    @TempDir
    Path folder;

    private Path log;

    @BeforeEach
    void nameTheLog() {
        log = folder.resolve("messages");
    }

    @Test
    void startsAtTheLineThatIsBeingWritten() throws IOException {
        append(log, "old\n".repeat(5000) + "ha");
        try (LogFollower follower = LogFollower.fromEnd(log)) {
            assertThat(follower.poll()).isEmpty();
            append(log, "lf\r\nnew\nunfinished");
            assertThat(follower.poll()).containsExactly("half", "new");
        }
    }

    @Test
    void finishesARenamedLogBeforeItsSuccessor() throws IOException {
        append(log, "");
        try (LogFollower follower = LogFollower.fromEnd(log)) {
            Path old = Files.move(log, folder.resolve("messages.1"));
            append(old, "one\n");
            assertThat(follower.poll()).containsExactly("one");
            append(log, "");
            assertThat(follower.poll()).isEmpty();
            append(old, "two\n");
            append(log, "three\n");
            assertThat(follower.poll()).containsExactly("two", "three");
        }
    }

    @Test
    void noticesTruncationThoughTheLogHasGrownAgain() throws IOException {
        append(log, "one\nhal");
        try (LogFollower follower = LogFollower.fromStart(log)) {
            assertThat(follower.poll()).containsExactly("one");
            Files.writeString(log, "a longer line\n");
            assertThat(follower.poll()).containsExactly("a longer line");
            Files.writeString(log, "\0".repeat(20_000) + "after a hole\n");
            assertThat(follower.poll()).containsExactly("after a hole");
            Files.writeString(log, "x\n");
            assertThat(follower.poll()).containsExactly("x");
        }
    }

    @Test
    void awaitsAMissingLog() throws IOException {
        try (LogFollower follower = LogFollower.fromEnd(log)) {
            assertThat(follower.poll()).isEmpty();
            append(log, "one\n");
            assertThat(follower.poll()).containsExactly("one");
            Files.delete(log);
            assertThat(follower.poll()).isEmpty();
            append(log, "two\n");
            assertThat(follower.poll()).containsExactly("two");
        }
    }

    @Test
    void dropsOverlongLinesAndMarksBadBytes() throws IOException {
        Files.write(log, new byte[] {'a', (byte) 0xff, '\n'});
        append(log, "x".repeat(OpenLog.MAX_LINE_LENGTH + 1) + "\nnext\n");
        try (LogFollower follower = LogFollower.fromStart(log)) {
            assertThat(follower.poll()).containsExactly("a\uFFFD", "next");
        }
    }

    @Test
    void readsABacklogInPartsAndInOrder() throws IOException {
        int perPoll = OpenLog.MAX_PER_READ / 8;
        append(log, "1234567\n".repeat(perPoll + 1));
        try (LogFollower follower = LogFollower.fromStart(log)) {
            Files.move(log, folder.resolve("messages.1"));
            append(log, "new\n");
            assertThat(follower.poll()).hasSize(perPoll).containsOnly("1234567");
            assertThat(follower.poll()).containsExactly("1234567", "new");
        }
    }

    @Test
    void refusesAFolder() {
        assertThatThrownBy(() -> LogFollower.fromEnd(folder)).hasMessageContaining("is not a regular file");
    }

    @Property(seed = "10", tries = 50)
    void givesEachLineOnceHoweverItIsWrittenAndRotated(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Path file = Files.createTempFile("followed", ".log");
        Path old = file.resolveSibling(file.getFileName() + ".1");
        List<String> written = new ArrayList<>();
        List<String> read = new ArrayList<>();
        try (LogFollower follower = LogFollower.fromEnd(file)) {
            for (int i = 0; i < 40; i++) {
                int event = random.nextInt(8);
                if (event < 2) {
                    read.addAll(follower.poll());
                }
                if (event == 0) {
                    Files.move(file, old, StandardCopyOption.REPLACE_EXISTING);
                    written.add("late " + i);
                    append(old, "late " + i + "\n");
                } else if (event == 1) {
                    Files.writeString(file, "");
                }
                String line = i + " é€".repeat(random.nextInt(200));
                written.add(line);
                byte[] bytes = (line + "\n").getBytes(UTF_8);
                int cut = random.nextInt(bytes.length);
                Files.write(file, Arrays.copyOf(bytes, cut), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                if (random.nextBoolean()) {
                    read.addAll(follower.poll());
                }
                Files.write(file, Arrays.copyOfRange(bytes, cut, bytes.length), StandardOpenOption.APPEND);
            }
            read.addAll(follower.poll());
        } finally {
            Files.deleteIfExists(file);
            Files.deleteIfExists(old);
        }
        assertThat(read).isEqualTo(written);
    }

    private static void append(Path file, String text) throws IOException {
        Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
