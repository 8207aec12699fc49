package pintail.agent.launch;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.files.IoFailures;
import pintail.protocol.files.LogPage;
import pintail.protocol.state.Setting;
import pintail.protocol.units.Sizes;

/**
 * A share's log, as enter.sh names it, and how large it may grow. The agent only ever asks for its size.
 *
 * @param name the start of its file's name, before the pid
 * @param attached whether stderr has a file of its own, which counts too
 * @param asUser the words that run a command as its owner
 */
public record ShareLog(
        String name,
        boolean attached,
        @JsonProperty("most_bytes") long maxBytes,
        List<String> asUser) {
    private static final Logger LOG = LoggerFactory.getLogger(ShareLog.class);

    /** A flood seldom stops at the end of a line. */
    private static final String APPEND = "[ -f \"$1\" ] && printf '\\nducc: %s\\n' \"$2\" >>\"$1\"";

    /** It blocks for as long as the file system hangs. */
    public boolean exceeded(String folder, long pid, LaunchFiles files) {
        long stderr = sizeOf(stderr(folder, pid), pid, 2, files);
        return stderr + (attached ? sizeOf(stdout(folder, pid), pid, 1, files) : 0) > maxBytes;
    }

    /** A log that was removed, or that a file server hides from root, is still found among its writer's open files. */
    private static long sizeOf(Path log, long pid, int descriptor, LaunchFiles files) {
        try {
            if (Files.isRegularFile(log, LinkOption.NOFOLLOW_LINKS)) {
                return Files.size(log);
            }
            Path open = Path.of(files.relays().stream()
                    .filter(relay -> relay.descriptor() == descriptor)
                    .map(relay -> "/proc/" + relay.pid() + "/fd/1")
                    .findFirst()
                    .orElse("/proc/" + pid + "/fd/" + descriptor));
            return Files.readSymbolicLink(open).toString().contains("/" + log.getFileName()) ? Files.size(open) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    public String overLimit() {
        return "killed: its log is over the limit of " + Sizes.format(maxBytes) + " (" + Setting.SHARE_LOG.key() + ")";
    }

    /** Ends the log with a line on why. */
    public void noteOverLimit(String folder, long pid) throws InterruptedException {
        String log = stderr(folder, pid).toString();
        try {
            if (!new UserScript(asUser, APPEND).succeeds(log, overLimit())) {
                LOG.info("{} may lack its last line", log);
            }
        } catch (IOException failure) {
            LOG.warn("Cannot write to {}: {}", log, IoFailures.reason(failure));
        }
    }

    private Path stdout(String folder, long pid) {
        return Path.of(folder, name + "-" + pid + ".log");
    }

    private Path stderr(String folder, long pid) {
        return attached ? Path.of(folder, name + "-" + pid + LogPage.STDERR_SUFFIX) : stdout(folder, pid);
    }
}
