package pintail.agent;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;

/** Says when the next report is due, and gathers the shares that change meanwhile. */
final class ReportSchedule {
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    /** A report of every share if {@code full}, else of those that {@code changed}. */
    record Due(boolean full, Set<ShareId> changed) {}

    private Set<ShareId> changed = new HashSet<>();
    private long nextFull = System.nanoTime();

    synchronized void changed(ShareStatus share) {
        changed.add(share.id());
        notifyAll();
    }

    synchronized void fullReportNow() {
        nextFull = System.nanoTime();
        notifyAll();
    }

    synchronized Due next() throws InterruptedException {
        while (changed.isEmpty() && nextFull - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, nextFull - System.nanoTime());
        }
        Due due = new Due(nextFull - System.nanoTime() <= 0, changed);
        changed = new HashSet<>();
        if (due.full) {
            nextFull = System.nanoTime() + HEARTBEAT.toNanos();
        }
        return due;
    }
}
