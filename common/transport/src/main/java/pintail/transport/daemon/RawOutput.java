package pintail.transport.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.daemon.LogProperties;

/** The file that takes what bypasses a daemon's log, such as the JVM's own messages and thread dumps. */
final class RawOutput {
    private static final Logger LOG = LoggerFactory.getLogger(RawOutput.class);

    private RawOutput() {}

    /**
     * A JVM cannot reopen its stdout, so the file is copied and emptied. It is open for appending, and leaves no hole.
     */
    static void trim(Path file) {
        if (file.toFile().length() <= LogProperties.MAX_OUTPUT_BYTES) {
            return;
        }
        try {
            Files.copy(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
            Files.write(file, new byte[0]);
        } catch (IOException failure) {
            LOG.warn("Cannot rotate {}: {}", file, failure.getMessage());
        }
    }
}
