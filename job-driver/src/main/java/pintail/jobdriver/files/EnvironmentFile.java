package pintail.jobdriver.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import pintail.protocol.Json;
import pintail.protocol.api.RequestLimits;
import pintail.protocol.files.SavedEnvironment;
import pintail.transport.local.DurableFiles;
import tools.jackson.core.JacksonException;

/** The file in a job's log folder that holds its environment. Only its owner can read it, whatever the umask. */
final class EnvironmentFile {
    /** A retry can add a request's worth of variables to those of the job that it retries. */
    private static final long MAX_BYTES = 2L * RequestLimits.MAX_BODY_BYTES;

    private EnvironmentFile() {}

    static void write(Path folder, SavedEnvironment environment) throws IOException {
        DurableFiles.replace(folder.resolve(SavedEnvironment.FILE), Json.MAPPER.writeValueAsBytes(environment));
    }

    /**
     * Refuses a file that another user has put in a shared folder, since variables can make a program run their code.
     */
    static SavedEnvironment read(Path folder) throws IOException {
        Path file = folder.resolve(SavedEnvironment.FILE);
        PosixFileAttributes found = Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
        if (!found.isRegularFile() || !found.owner().equals(Files.getOwner(folder)) || found.size() > MAX_BYTES) {
            throw new IOException(file + " is not the file that its job saved");
        }
        try {
            SavedEnvironment saved = Json.MAPPER.readValue(Files.readAllBytes(file), SavedEnvironment.class);
            if (saved != null && saved.variables() != null && !saved.variables().containsValue(null)) {
                return saved;
            }
        } catch (JacksonException mayQuoteASecret) {
            throw new IOException(file + " is damaged");
        }
        throw new IOException(file + " is damaged");
    }
}
