package pintail.jobdriver.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.files.LogNotes;
import pintail.protocol.work.FolderProof;

class DuccLogTest {
    private static final UUID WORK = UUID.randomUUID();

    @TempDir
    Path home;

    private static LogNotes.Line line(int second, String detail) {
        return new LogNotes.Line(Instant.ofEpochSecond(second), "Running", detail);
    }

    private static String text(int second, String detail) {
        return "1970-01-01T00:00:0" + second + ".000Z Running: " + detail + "\n";
    }

    private LogNotes.Outcome write(UUID work, String folder, boolean toClaim, LogNotes.Line... lines) {
        var place = new LogNotes.Place(home + "/" + folder, toClaim, home + "/work", 0022, 0077, FolderProof.NONE);
        return DuccLog.write(List.of(new LogNotes(work, place, List.of(lines), null)))
                .outcomes()
                .get(0);
    }

    @Test
    void batchesMayBeRepeatedAndOvertakenAndAReasonStaysOneLine() {
        String forged = "a\n" + text(3, "forged");
        write(WORK, "7", true, line(1, forged), line(2, "b"));
        write(WORK, "7", true, line(1, "worded anew"));
        write(WORK, "7", false, line(2, "b"), line(3, "c"));

        assertThat(home.resolve("7/ducc.log"))
                .content()
                .isEqualTo(text(1, "a " + text(3, "forged").strip()) + text(2, "b") + text(3, "c"));
        assertThat(home.toFile().list()).containsExactly("7");
    }

    @Test
    void aTornLineIsWrittenAgain() throws IOException {
        write(WORK, "7", true);
        Files.writeString(home.resolve("7/ducc.log"), text(1, "wh").strip());
        write(WORK, "7", false, line(1, "whole"));
        assertThat(home.resolve("7/ducc.log")).content().isEqualTo(text(1, "wh") + text(1, "whole"));
    }

    @Test
    void aClaimPassesOverWhatIsTakenAndKeepsTheUmask() throws IOException {
        Files.createDirectory(home.resolve("7"));
        write(UUID.randomUUID(), "7", true);

        assertThat(write(WORK, "7", true, line(1, "a")).folder()).isEqualTo(home + "/7.3");
        assertThat(home.resolve("7")).isEmptyDirectory();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("7.3"))))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("7.3/ducc.log"))))
                .isEqualTo("rw-------");
    }

    @Test
    void writesThroughNoLinkAndInNoOtherFolder() throws IOException {
        write(WORK, "7", true);
        Files.delete(home.resolve("7/ducc.log"));
        Files.createSymbolicLink(home.resolve("7/ducc.log"), home.resolve("target"));

        assertThat(write(WORK, "7", false, line(1, "a")).error()).contains("not a regular file");
        assertThat(write(UUID.randomUUID(), "7", false, line(1, "a")).error()).contains("belongs to other work");
        assertThat(write(WORK, "8", false, line(1, "a")).error()).contains("is missing");
        assertThat(write(WORK, "work/logs/7", true, line(1, "a")).error()).contains("no such file");
        assertThat(home.toFile().list()).containsExactly("7");
    }
}
