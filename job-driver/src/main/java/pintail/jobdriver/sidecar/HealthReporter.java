package pintail.jobdriver.sidecar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.BrokerAccess;
import pintail.protocol.files.IoFailures;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceStartupConfig;
import pintail.protocol.service.ServiceCounts;
import pintail.transport.BrokerLink;
import pintail.transport.QueueAddress;
import pintail.transport.Threads;

/**
 * Sends a sidecar's newest report to the head, and repeats it as a heartbeat. Only its own thread ever waits for the
 * broker.
 */
final class HealthReporter implements AutoCloseable {
    /** The head counts on a report every two seconds. */
    private static final long HEARTBEAT_MILLIS = 1500;

    private final Semaphore news = new Semaphore(0);
    private final CompletableFuture<Supplier<ServiceCounts>> answered = new CompletableFuture<>();
    private volatile @Nullable ServiceCounts counts;
    private volatile InstanceReport report;
    private volatile @Nullable BrokerLink link;
    private volatile boolean stopped;

    HealthReporter(InstanceStartupConfig config, InstanceReport first, ProcessLog log) {
        report = first;
        Threads.start("reporter", () -> {
            try {
                connect(config.broker(), log);
                if (link != null && config.spec().hasPinger()) {
                    link.listen(
                            QueueAddress.process(config.share()),
                            ServiceCounts.class,
                            answer -> take(answer.message()));
                }

                repeat();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** A refusal is no reason to end a program that serves. */
    private void connect(BrokerAccess broker, ProcessLog log) throws InterruptedException {
        for (boolean noted = false; link == null && !stopped; ) {
            try {
                BrokerLink opened = BrokerLink.open(broker);
                opened.onReconnect(news::release);
                link = opened;
            } catch (IOException refused) {
                if (!noted) {
                    log.note(IoFailures.reason(refused));
                    noted = true;
                }
                Thread.sleep(HEARTBEAT_MILLIS);
            }
        }
    }

    private void repeat() throws InterruptedException {
        while (!stopped) {
            news.drainPermits();
            requireNonNull(link).send(QueueAddress.INSTANCE_REPORTS, report);
            var unused = news.tryAcquire(HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
        }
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

    @Override
    public void close() {
        stop();
        BrokerLink opened = link;
        if (opened != null) {
            opened.close();
        }
    }
}
