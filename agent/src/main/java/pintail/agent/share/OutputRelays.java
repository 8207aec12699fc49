package pintail.agent.share;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import pintail.agent.enforce.Enclosure;
import pintail.agent.launch.LaunchFiles;
import pintail.protocol.units.Durations;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessStat;

/** Waits for the relays of an attached program that has ended, and tells whether its logs have all that it wrote. */
final class OutputRelays {
    /** How long processes that the program left behind may keep its output open. */
    private static final Duration OPEN_OUTPUT_WAIT = Duration.ofSeconds(5);

    private static final Duration MIN_PAUSE = Duration.ofMillis(1);
    private static final Duration MAX_PAUSE = Duration.ofMillis(100);

    private final LaunchFiles files;
    private final Enclosure enclosure;
    private boolean killedWriters;

    OutputRelays(LaunchFiles files, Enclosure enclosure) {
        this.files = files;
        this.enclosure = enclosure;
    }

    /** Waits for as long as the log's file system takes, unless the share is told to stop. */
    void awaitEnd(long session, Wishes wishes) throws IOException, InterruptedException {
        long began = System.nanoTime();
        for (Set<Long> relays = running(session);
                !relays.isEmpty() && wishes.ending() == null;
                relays = running(session)) {
            Duration spent = Duration.ofNanos(System.nanoTime() - began);
            if (spent.compareTo(OPEN_OUTPUT_WAIT) > 0) {
                killAllBut(relays);
            }
            wishes.pause(Collections.min(List.of(MAX_PAUSE, MIN_PAUSE.plus(spent.dividedBy(4)))));
        }
    }

    private Set<Long> running(long session) throws IOException {
        return files.relays().stream()
                .filter(relay -> relay.failure() == null)
                .map(LaunchFiles.Relay::pid)
                .filter(pid -> ProcessStat.of(pid)
                        .filter(stat -> stat.session() == session)
                        .isPresent())
                .collect(Collectors.toSet());
    }

    private void killAllBut(Set<Long> relays) {
        for (ProcessId member : enclosure.members()) {
            if (!relays.contains(member.pid())
                    && member.stat()
                            .filter(stat -> !relays.contains(stat.parent()))
                            .isPresent()) {
                member.kill();
                killedWriters = true;
            }
        }
    }

    /** Which stream was cut and why, once no process is left. */
    Optional<String> cut() throws IOException {
        return files.relays().stream()
                .filter(relay -> !"".equals(relay.failure()))
                .map(relay -> "its " + (relay.descriptor() == 1 ? "stdout" : "stderr") + " was cut: "
                        + requireNonNullElse(relay.failure(), "its relay was killed"))
                .findFirst();
    }

    /** What the user should know of an end that cut nothing, or empty. */
    String remark() {
        return killedWriters
                ? "processes that it left behind kept its output open, and were killed after "
                        + Durations.format(OPEN_OUTPUT_WAIT)
                : "";
    }
}
