package pintail.agent.share;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import pintail.agent.launch.LaunchFiles;
import pintail.transport.process.ProcessStat;

/** The relays of an attached program, which tell whether its logs have all that it wrote. */
final class OutputRelays {
    private final LaunchFiles files;
    private final boolean attached;

    OutputRelays(LaunchFiles files, boolean attached) {
        this.files = files;
        this.attached = attached;
    }

    private List<LaunchFiles.Relay> all() throws IOException {
        return attached ? files.relays() : List.of();
    }

    Set<Long> running(long session) throws IOException {
        return all().stream()
                .filter(relay -> relay.failure() == null)
                .map(LaunchFiles.Relay::pid)
                .filter(pid -> ProcessStat.of(pid)
                        .filter(stat -> stat.session() == session)
                        .isPresent())
                .collect(Collectors.toSet());
    }

    /** Which stream was cut and why, once no process is left. */
    Optional<String> cut() throws IOException {
        return all().stream()
                .filter(relay -> !"".equals(relay.failure()))
                .map(relay -> "its " + (relay.descriptor() == 1 ? "stdout" : "stderr") + " was cut: "
                        + requireNonNullElse(relay.failure(), "its relay was killed"))
                .findFirst();
    }
}
