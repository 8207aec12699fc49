package pintail.agent.share;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import pintail.agent.launch.LaunchFiles;
import pintail.protocol.files.OutputStreamName;
import pintail.transport.process.KernelFiles;
import pintail.transport.process.ProcessStat;

/**
 * Tracks the relays of a share: the processes that copy a program's output to its logs, and tell whether those have all
 * that it wrote.
 */
final class OutputRelays {
    private static final int SPOOLS_STDOUT = 3;

    private final LaunchFiles files;
    private final boolean attached;

    OutputRelays(LaunchFiles files, boolean attached) {
        this.files = files;
        this.attached = attached;
    }

    Set<Long> running(long session) throws IOException {
        return files.relays().stream()
                .filter(relay -> relay.failure() == null)
                .map(LaunchFiles.Relay::pid)
                .filter(pid -> ProcessStat.of(pid)
                        .filter(stat -> stat.session() == session)
                        .isPresent())
                .collect(Collectors.toSet());
    }

    /** The relays' children, which wait in the program's place when a log's file system hangs. */
    List<Long> writers(long session) {
        try {
            return running(session).stream()
                    .map(pid -> KernelFiles.read(Path.of("/proc/" + pid + "/task/" + pid + "/children")))
                    .flatMap(children -> Arrays.stream(children.strip().split(" ", -1)))
                    .filter(child -> !child.isEmpty())
                    .map(Long::valueOf)
                    .toList();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    /** Whether an attached program's processes may be waiting for its reader. */
    boolean waitsForReader() {
        return attached && files.spool().full();
    }

    /**
     * Which stream was cut and why, once no process is left. A detached program whose relay is killed keeps its own
     * end, since it dies of that signal too or of its next write. The logs of a program whose output is spooled are only copies.
     */
    Optional<String> cut() throws IOException {
        List<LaunchFiles.Relay> relays = files.relays();
        boolean spooled = relays.stream().anyMatch(relay -> relay.number() >= SPOOLS_STDOUT);
        for (LaunchFiles.Relay relay : relays) {
            String failure = relay.failure();
            if (!spooled && failure != null && !failure.isEmpty()) {
                return Optional.of("its output was cut: " + failure);
            }
            if (relay.number() >= SPOOLS_STDOUT) {
                OutputStreamName stream =
                        relay.number() == SPOOLS_STDOUT ? OutputStreamName.STDOUT : OutputStreamName.STDERR;
                String why = files.spool().cut(stream).orElse(requireNonNullElse(failure, "its relay was killed"));
                if (!why.isEmpty()) {
                    return Optional.of("its " + stream + " was cut: " + why);
                }
            }
        }
        return Optional.empty();
    }
}
