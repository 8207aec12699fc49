package pintail.agent.share;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.agent.enforce.ProcessGroup;
import pintail.agent.launch.LaunchFiles;
import pintail.protocol.node.ShareOrder;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessStat;
import pintail.transport.process.Termination;

/** Sends a share's processes the signals that a stop order asks for, and at the end SIGKILL. */
final class ShareKiller {
    static final Duration SLOWEST_TICK = Duration.ofSeconds(1);

    /** A supervisor ends by itself once its child has, unless it has been stopped. */
    private static final Duration SUPERVISOR_TIMEOUT = Duration.ofSeconds(1);

    private final ProcessGroup group;
    private final ProcessId supervisor;
    private final boolean jobPart;
    private final LaunchFiles files;
    private final ShareCommands commands;
    private ShareOrder.@Nullable StopMode signalled;

    ShareKiller(ProcessGroup group, ShareRecord.Placement placement, LaunchFiles files, ShareCommands commands) {
        this.group = group;
        supervisor = placement.supervisor();
        jobPart = placement.first().role() == ShareRecord.Role.JOB_PART;
        this.files = files;
        this.commands = commands;
    }

    /** Does nothing if that was the last one sent. */
    void signal(ShareOrder.StopMode mode) throws IOException {
        if (signalled == mode) {
            return;
        }
        signalled = mode;
        List<ProcessId> members = group.members();
        Set<ProcessId> targets = new LinkedHashSet<>(firstProcess().stream().toList());
        if (allTerminated()) {
            targets.addAll(members);
        }
        if (mode == ShareOrder.StopMode.DRAIN) {
            ProcessId.signal("HUP", targets);
        } else {
            Termination.signal(targets);
        }
        ProcessId.wake(members);
    }

    /** Whether all have had SIGTERM, and not only the first. */
    boolean allTerminated() {
        return signalled == ShareOrder.StopMode.TERMINATE && !jobPart;
    }

    /** Returns whether the share was empty in time. */
    boolean killAll(Duration timeout) throws IOException, InterruptedException {
        long began = System.nanoTime();
        // A job process dies first, so that it takes no result from a script whose child has just been killed.
        if (jobPart && !group.members().isEmpty()) {
            firstProcess().ifPresent(ProcessId::kill);
        }
        while (true) {
            boolean supervised = supervisor.alive();
            boolean empty = group.kill();
            if (empty && !supervised) {
                return true;
            }

            // In mid-launch the first process may not have entered its cgroup yet.
            firstProcess().ifPresent(ProcessId::kill);
            Duration spent = Duration.ofNanos(System.nanoTime() - began);
            if (spent.compareTo(SUPERVISOR_TIMEOUT) > 0
                    && supervisor.stat().filter(ProcessStat::stopped).isPresent()) {
                ProcessId.wake(List.of(supervisor));
            }
            if (spent.compareTo(timeout) > 0) {
                return false;
            }
            commands.pause(Duration.ofMillis(Math.min(SLOWEST_TICK.toMillis(), 2 + spent.toMillis() / 4)));
        }
    }

    /** Its pid proves nothing by itself, but the supervisor has no other child. */
    private Optional<ProcessId> firstProcess() throws IOException {
        return files.pid().stream()
                .boxed()
                .flatMap(pid -> ProcessStat.of(pid).stream())
                .filter(process -> process.parent() == supervisor.pid() && supervisor.alive())
                .map(ProcessStat::id)
                .findFirst();
    }
}
