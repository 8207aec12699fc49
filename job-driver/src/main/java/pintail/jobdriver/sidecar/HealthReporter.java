package pintail.jobdriver.sidecar;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.child.ShareThreads;
import pintail.protocol.ShareId;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.ServiceCounts;
import pintail.transport.QueueAddress;
import pintail.transport.ShareLink;

/** Sends a sidecar's newest report to the head, and repeats it as a heartbeat. */
final class HealthReporter {
    /** The head counts on a report every two seconds. */
    private static final long HEARTBEAT_MILLIS = 1500;

    private final Semaphore news = new Semaphore(0);
    private final CompletableFuture<Supplier<ServiceCounts>> answered = new CompletableFuture<>();
    private volatile @Nullable ServiceCounts counts;
    private volatile InstanceReport report = new InstanceReport(null, null, InstanceReport.Checks.NONE, null, false);
    private volatile boolean stopped;

    void start(ShareId share, boolean hasPinger, ShareLink link) {
        link.onReconnect(news::release);
        if (hasPinger) {
            link.listen(QueueAddress.process(share), ServiceCounts.class, answer -> take(answer.message()));
        }
        ShareThreads.start("reporter", () -> {
            while (!stopped) {
                news.drainPermits();
                link.send(QueueAddress.INSTANCE_REPORTS, report);
                var unused = news.tryAcquire(HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
            }
        });
    }

    private void take(ServiceCounts newest) {
        counts = newest;
        answered.complete(() -> requireNonNull(counts));
    }

    /** Done once the head has sent the service's counts; it then gives the newest. */
    Future<Supplier<ServiceCounts>> counts() {
        return answered;
    }

    void offer(InstanceReport newest) {
        report = newest;
        news.release();
    }

    void stop() {
        stopped = true;
    }
}
