package pintail.jobdriver.sidecar;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.service.InstanceStartupConfig;
import pintail.protocol.text.Refusal;
import pintail.transport.Threads;

/** Runs one instance of a service, checks it, and tells the head. What follows from that is for the head to decide. */
public final class ServiceSidecar implements AutoCloseable {
    private static final Duration LOCK_RETRY = Duration.ofMillis(500);

    private final CountDownLatch stopped = new CountDownLatch(1);
    private final InstanceStartupConfig config;
    private final ProcessLog log;
    private final HealthReporter reporter;
    private @Nullable InstanceLock lock;
    private boolean lockedOut;
    private volatile @Nullable MonitoredInstance instance;
    private volatile @Nullable Thread checker;

    /**
     * Starts the program at once unless an earlier instance holds its lock, and reaches the broker in the background.
     */
    public ServiceSidecar(InstanceStartupConfig config, ProcessLog log) {
        this.config = config;
        this.log = log;
        reporter = new HealthReporter(config, tryToStart(), log);
        startChecks();
    }

    private InstanceReport tryToStart() {
        String file = config.spec().lock();
        boolean noted = lockedOut;
        lockedOut = false;
        try {
            if (lock == null && file != null) {
                lock = new InstanceLock(file, config.context());
            }
            if (lock != null && !lock.tryTake()) {
                lockedOut = true;
                String note = "it waits for an earlier instance to end, which still holds the lock " + file;
                if (!noted) {
                    log.note(note);
                }
                return new InstanceReport(null, null, new InstanceReport.Checks(0, 0, 0, note, null, null), null, true);
            }
            MonitoredInstance started = MonitoredInstance.start(config.spec(), config.context(), lock);
            instance = started;
            return started.report(InstanceReport.Checks.NONE);
        } catch (Refusal unrunnable) {
            return launchFailure(unrunnable, log);
        }
    }

    private void startChecks() {
        MonitoredInstance started = instance;
        checker = started == null ? null : check(started, config.spec(), reporter, log);
    }

    private synchronized void retryUnlessStopped() {
        if (stopped.getCount() > 0) {
            reporter.offer(tryToStart());
            startChecks();
        }
    }

    private static InstanceReport launchFailure(Refusal unrunnable, ProcessLog log) {
        log.note(unrunnable.getMessage());
        return new InstanceReport(null, null, InstanceReport.Checks.NONE, unrunnable.getMessage(), false);
    }

    private static Thread check(
            MonitoredInstance instance, InstanceSpec spec, HealthReporter reporter, ProcessLog log) {
        Probe probe = spec.check().probe() instanceof Check.Pinger pinger
                ? new PingerProbe(pinger, spec.check(), instance, reporter.counts(), log)
                : Probe.of(spec.check(), instance);
        return Threads.start("checks", () -> {
            try {
                new HealthChecker(probe, spec, log, checks -> reporter.offer(instance.report(checks))).run();
            } catch (Refusal unrunnable) {
                reporter.offer(launchFailure(unrunnable, log));
            }
        });
    }

    /** Waits for the program's exit code. With no program, it waits to be stopped and gives 0. */
    public int awaitExit() throws InterruptedException {
        while (lockedOut && !stopped.await(LOCK_RETRY.toMillis(), TimeUnit.MILLISECONDS)) {
            retryUnlessStopped();
        }
        Process program = instance == null ? null : instance.program();
        if (program != null) {
            return program.waitFor();
        }
        stopped.await();
        return 0;
    }

    /** For a SIGTERM, which the agent sends to the program too. */
    public synchronized void stop() {
        stopReporting();
        if (instance != null) {
            instance.terminateIfOverlooked();
        }
        stopped.countDown();
    }

    private void stopReporting() {
        reporter.stop();
        if (checker != null) {
            checker.interrupt();
        }
    }

    /** May block for as long as a send does. */
    @Override
    public void close() {
        stopReporting();
        reporter.close();
        try {
            if (checker != null) {
                checker.join();
            }
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
