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

    /** A program that ends this soon costs the head one report and one commit, and not two. */
    private static final Duration START_DELAY = Duration.ofMillis(15);

    /** A report of every share if {@code full}, else of those that {@code changed}. */
    record Due(boolean full, Set<ShareId> changed) {}

    private Set<ShareId> changed = new HashSet<>();
    private long nextFull = System.nanoTime();
    private long next = nextFull;

    synchronized void changed(ShareStatus share) {
        changed.add(share.id());
        dueBy(System.nanoTime() + (share.end() == null ? START_DELAY.toNanos() : 0));
    }

    synchronized void fullReportNow() {
        nextFull = System.nanoTime();
        dueBy(nextFull);
    }

    private void dueBy(long time) {
        if (time - next < 0) {
            next = time;
            notifyAll();
        }
    }

    synchronized Due next() throws InterruptedException {
        while (next - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, next - System.nanoTime());
        }
        Due due = new Due(nextFull - System.nanoTime() <= 0, changed);
        changed = new HashSet<>();
        if (due.full) {
            nextFull = System.nanoTime() + HEARTBEAT.toNanos();
        }
        next = nextFull;
        return due;
    }
}
