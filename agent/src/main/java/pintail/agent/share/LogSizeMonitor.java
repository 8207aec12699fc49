package pintail.agent.share;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import pintail.agent.launch.LaunchFiles;
import pintail.agent.launch.ShareLog;
import pintail.protocol.node.ShareStatus;
import pintail.transport.Threads;

/** Checks the size of a share's log on another thread, so that a dead file server never keeps a share from stopping. */
final class LogSizeMonitor {
    private static final Executor LOOKS = Executors.newCachedThreadPool(Threads.named("log-sizes"));

    /** A program that ends this soon is spared the look. */
    private static final Duration FIRST_LOOK = Duration.ofMillis(50);

    private final ShareLog log;
    private final LaunchFiles files;
    private final Runnable onExceeded;
    private final long firstLook = System.nanoTime() + FIRST_LOOK.toNanos();
    private CompletableFuture<?> look = CompletableFuture.completedFuture(null);
    private volatile boolean exceeded;

    LogSizeMonitor(ShareLog log, LaunchFiles files, Runnable onExceeded) {
        this.files = files;
        this.log = log;
        this.onExceeded = onExceeded;
    }

    /** By the looks so far. It starts another, unless one is under way. */
    boolean exceeded(ShareStatus share) {
        String folder = share.logDirectory();
        Long pid = share.pid();
        if (!exceeded && folder != null && pid != null && look.isDone() && System.nanoTime() - firstLook >= 0) {
            look = CompletableFuture.runAsync(() -> measure(folder, pid), LOOKS);
        }
        return exceeded;
    }

    private void measure(String folder, long pid) {
        if (log.exceeded(folder, pid, files)) {
            exceeded = true;
            onExceeded.run();
        }
    }

    ShareLog log() {
        return log;
    }
}
