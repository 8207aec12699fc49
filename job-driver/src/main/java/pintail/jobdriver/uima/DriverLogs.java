package pintail.jobdriver.uima;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import pintail.jobdriver.text.ProcessLog;
import pintail.logfolder.LogPermissions;
import pintail.protocol.files.IoFailures;
import pintail.protocol.work.ItemResult;

/** Writes the two log files in which DUCC's users look for what their driver did. */
public record DriverLogs(Path folder, ProcessLog fallback) {
    public static final String TRACE = "jd.out.log";
    public static final String ERRORS = "jd.err.log";

    public void trace(String line) {
        append(TRACE, line);
    }

    /** DUCC's sequence numbers start at 1. */
    public void failure(ItemResult result) {
        append(
                ERRORS,
                "seqNo=" + (result.index() + 1) + " item=" + result.item() + " node=" + result.node() + "\n"
                        + result.error());
    }

    private void append(String file, String text) {
        try (SeekableByteChannel log = Files.newByteChannel(
                folder.resolve(file),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                LogPermissions.forFileIn(folder))) {
            String line = Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + text + "\n";
            Channels.newOutputStream(log).write(line.getBytes(UTF_8));
        } catch (IOException failure) {
            fallback.note(text + " (" + IoFailures.reason(failure) + ")");
        }
    }
}
