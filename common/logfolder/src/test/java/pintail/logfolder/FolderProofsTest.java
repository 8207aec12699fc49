package pintail.logfolder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.work.FolderProof;

class FolderProofsTest {
    @TempDir
    Path home;

    private static String inode(Path path) throws IOException {
        return Files.getAttribute(path, "unix:ino").toString();
    }

    @Test
    void anotherFolderOrNonePassesOnlyIfThatCameAfterTheProof() throws IOException {
        Path logs = Files.createDirectory(home.resolve("logs"));
        var seen = new FolderProof.Folder(logs + "/later", List.of(FolderProof.ABSENT, inode(logs), inode(home)));
        assertThat(FolderProofs.matches(seen, Long.MAX_VALUE)).isTrue();

        Files.move(logs, home.resolve("old"));
        assertThat(FolderProofs.matches(seen, Long.MAX_VALUE)).isFalse();
        assertThat(FolderProofs.matches(seen, 1)).isTrue();

        Files.createDirectory(logs);
        assertThat(FolderProofs.matches(seen, Long.MAX_VALUE)).isFalse();
        assertThat(FolderProofs.matches(seen, 1)).isTrue();
    }
}
