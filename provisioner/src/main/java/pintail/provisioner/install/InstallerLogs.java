package pintail.provisioner.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import pintail.protocol.NodeName;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Sizes;

/**
 * Stores the log that each host's installer has sent during its latest install. A log can quote secrets, so it is
 * private.
 */
public final class InstallerLogs {
    static final int MAX_BYTES = 8 << 20;

    private final Path folder;

    public InstallerLogs(Path folder) {
        this.folder = folder;
    }

    public synchronized void append(NodeName host, byte[] text) throws IOException {
        Files.createDirectories(requireNonNull(folder.getParent()));
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path file = fileOf(host);
        if (file.toFile().length() + text.length > MAX_BYTES) {
            throw new Refusal(
                    Refusal.Code.TOO_LARGE,
                    "the installer's log would pass " + Sizes.format(MAX_BYTES) + ", so a part was refused");
        }
        Files.write(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (text.length > 0 && text[text.length - 1] != '\n') {
            Files.writeString(file, "\n", StandardOpenOption.APPEND);
        }
    }

    public synchronized String read(NodeName host) throws IOException {
        return Files.exists(fileOf(host)) ? new String(Files.readAllBytes(fileOf(host)), UTF_8) : "";
    }

    public synchronized void clear(NodeName host) throws IOException {
        Files.deleteIfExists(fileOf(host));
    }

    private Path fileOf(NodeName host) {
        return folder.resolve(host + ".log");
    }
}
