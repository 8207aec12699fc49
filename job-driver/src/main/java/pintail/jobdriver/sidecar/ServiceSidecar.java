package pintail.jobdriver.sidecar;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.child.ShareThreads;
import pintail.jobdriver.child.Spawner;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.ShareId;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.UserContext;
import pintail.transport.ShareLink;

/** Runs one instance of a service, checks it, and tells the head. What follows from that is for the head to decide. */
public final class ServiceSidecar implements Closeable {
    private static final Duration LOCK_RETRY = Duration.ofMillis(500);

    private final CountDownLatch stopped = new CountDownLatch(1);
    private final ShareId share;
    private final UserContext context;
    private final InstanceSpec spec;
    private final List<Spawner> spawners;
    private final ProcessLog log;
    private final HealthReporter reporter = new HealthReporter();
    private @Nullable InstanceLock lock;
    private boolean lockedOut;
    private @Nullable MonitoredInstance instance;
    private ShareThreads.@Nullable Running checker;

    /** The first spawner is the program's, and the last is that of its checks. */
    public ServiceSidecar(
            ShareId share, UserContext context, InstanceSpec spec, List<Spawner> spawners, ProcessLog log) {
        this.share = share;
        this.context = context;
        this.spec = spec;
        this.spawners = spawners;
        this.log = log;
    }

    private InstanceReport tryToStart() throws InterruptedException {
        String file = spec.lock();
        boolean noted = lockedOut;
        lockedOut = false;
        try {
            if (lock == null && file != null && !spec.pingOnly()) {
                lock = new InstanceLock(file, context, spawners.get(0));
            }
            if (lock != null && !lock.tryTake()) {
                lockedOut = true;
                String note = "it waits for an earlier instance to end, which still holds the lock " + file;
                if (!noted) {
                    log.note(note);
                }
                return new InstanceReport(null, null, new InstanceReport.Checks(0, 0, 0, note, null, null), null, true);
            }
            instance = MonitoredInstance.start(spec, context, lock, spawners, log);
            return instance.report(InstanceReport.Checks.NONE);
        } catch (Refusal unrunnable) {
            return launchFailure(unrunnable);
        }
    }

    private synchronized void startUnlessStopped() throws InterruptedException {
        if (stopped.getCount() > 0) {
            reporter.offer(tryToStart());
            startChecks();
        }
    }

    private InstanceReport launchFailure(Refusal unrunnable) {
        log.note(unrunnable.getMessage());
        return new InstanceReport(null, null, InstanceReport.Checks.NONE, unrunnable.getMessage(), false);
    }

    private void startChecks() {
        MonitoredInstance started = instance;
        if (started == null) {
            return;
        }
        Probe probe = spec.check().probe() instanceof Check.Pinger pinger
                ? new PingerProbe(pinger, spec.check(), started, reporter.counts(), log)
                : Probe.of(spec.check(), started);
        checker = ShareThreads.start("checks", () -> {
            try {
                new HealthChecker(probe, spec, log, checks -> reporter.offer(started.report(checks))).run();
            } catch (Refusal unrunnable) {
                reporter.offer(launchFailure(unrunnable));
            }
        });
    }

    /**
     * Starts the program once no earlier instance holds its lock, reports until it exits, and returns its code. With no
     * program, it waits to be stopped and gives 0.
     */
    public int run(ShareLink link) throws InterruptedException {
        startUnlessStopped();
        reporter.start(share, spec.hasPinger(), link);
        while (lockedOut && !stopped.await(LOCK_RETRY.toMillis(), TimeUnit.MILLISECONDS)) {
            startUnlessStopped();
        }
        Process program = instance == null ? null : instance.program();
        if (program == null) {
            stopped.await();
            return 0;
        }
        int code = program.waitFor();
        stop();
        return code;
    }

    /** The agent sends SIGTERM to the program itself. */
    public synchronized void stop() {
        reporter.stop();
        if (checker != null) {
            checker.interrupt();
        }
        if (instance != null) {
            instance.terminateIfOverlooked();
        }
        stopped.countDown();
    }

    /** For when the share's processes have ended. */
    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.release();
        }
    }
}
