package pintail.agent.share;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;

/** What other threads want of a share's thread. None of them ever waits for it. */
final class Wishes {
    /** {@code deadline} is on the clock of {@link System#nanoTime}. */
    record Ending(ShareStatus.Cause cause, String detail, ShareOrder.Manner manner, long deadline) {
        boolean due() {
            return System.nanoTime() - deadline >= 0;
        }
    }

    private final Semaphore news = new Semaphore(0);
    private volatile @Nullable Ending ending;
    private volatile Launch.@Nullable Limits limits;
    private volatile boolean forgotten;
    private volatile boolean detached;

    /** A later wish can only make the end sooner or harsher. */
    synchronized void end(ShareStatus.Cause cause, String detail, ShareOrder.Stop stop) {
        long deadline = System.nanoTime() + stop.grace().toNanos();
        Ending earlier = ending;
        ending = earlier == null
                ? new Ending(cause, detail, stop.manner(), deadline)
                : new Ending(
                        earlier.cause,
                        earlier.detail,
                        earlier.manner == ShareOrder.Manner.TERMINATE ? earlier.manner : stop.manner(),
                        deadline - earlier.deadline < 0 ? deadline : earlier.deadline);
        nudge();
    }

    void kill(ShareStatus.Cause cause, String detail) {
        end(cause, detail, new ShareOrder.Stop(ShareOrder.Manner.TERMINATE, Duration.ZERO));
    }

    void resize(Launch.Limits changed) {
        limits = changed;
        nudge();
    }

    /** Null unless they have been changed since the launch. */
    Launch.@Nullable Limits limits() {
        return limits;
    }

    void forget() {
        forgotten = true;
        kill(ShareStatus.Cause.STOPPED, "");
    }

    /** The thread is to return and leave the share as it is. */
    void detach() {
        detached = true;
        nudge();
    }

    void nudge() {
        news.release();
    }

    @Nullable
    Ending ending() {
        return ending;
    }

    boolean forgotten() {
        return forgotten;
    }

    /** Waits for a nudge, or for {@code longest}. */
    void pause(Duration longest) throws InterruptedException {
        if (!detached && news.tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS)) {
            news.drainPermits();
        }
        if (detached) {
            throw new InterruptedException("the agent is ending");
        }
    }
}
