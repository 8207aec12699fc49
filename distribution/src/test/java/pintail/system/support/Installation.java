package pintail.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.springframework.util.FileSystemUtils;

/** The release's archive, unpacked as an administrator would. */
public final class Installation {
    private static Path shared;

    private Installation() {}

    /** One serves all tests, so that its class archives are made once. */
    public static synchronized Path shared() {
        if (shared == null) {
            try {
                Path folder = Files.createTempDirectory("pintail installed ");
                Runtime.getRuntime()
                        .addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile())));
                shared = unpackInto(folder);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return shared;
    }

    public static Path unpackInto(Path folder) throws IOException {
        Files.createDirectories(folder);
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Process tar = new ProcessBuilder("tar", "-xpzf", archive().toString(), "--strip-components=1")
                .directory(folder.toFile())
                .start();
        assertThat(tar.getErrorStream()).isEmpty();
        assertThat(tar.onExit().join().exitValue()).isZero();
        return folder;
    }

    public static Path archive() {
        return Path.of(System.getProperty("pintail.archive"));
    }
}
