package pintail.jobdriver.child;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import pintail.transport.process.KernelFiles;
import pintail.transport.process.ProcessStat;

/** Tells after each command whether it may have left a process in its spawner's session, without a pass over /proc. */
final class SessionProbe {
    private static final Path LAST_PID = Path.of("/proc/sys/kernel/ns_last_pid");

    /** In less time the kernel cannot have gone through all pids. */
    private static final Duration MAX_AGE = Duration.ofMillis(200);

    private static final long MAX_PIDS = 512;

    private final long session;
    private final ShareCgroup cgroup;
    private long lastPid;
    private long lookedAt;

    SessionProbe(long session, ShareCgroup cgroup) {
        this.session = session;
        this.cgroup = cgroup;
    }

    /** Pids are given out in order, so only those since the last look that found none can be new members. */
    boolean mayHaveNewMembers() {
        if (cgroup.holdsOnlySpawners()) {
            return false;
        }
        long now = System.nanoTime();
        long newest = KernelFiles.number(LAST_PID);
        boolean known =
                lastPid > 0 && newest >= lastPid && newest - lastPid <= MAX_PIDS && now - lookedAt < MAX_AGE.toNanos();
        if (known && LongStream.rangeClosed(lastPid + 1, newest).anyMatch(this::isMember)) {
            return true;
        }
        lookedAt = now;
        lastPid = newest;
        return !known;
    }

    private boolean isMember(long pid) {
        return new File("/proc/" + pid).exists()
                && ProcessStat.of(pid)
                        .filter(process -> process.session() == session)
                        .isPresent();
    }
}
