package pintail.jobdriver.keeper;

import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.Refusal;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceBrief;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.transport.Threads;

/** Runs one instance of a service, checks it, and tells the head. What follows from that is for the head to decide. */
public final class Keeper implements AutoCloseable {
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Uplink uplink;
    private final @Nullable Instance instance;
    private final @Nullable Thread checker;

    /** Starts the program at once, and reaches the broker in the background. */
    public Keeper(InstanceBrief brief, ProcessLog log) {
        Instance started = null;
        InstanceReport first;
        try {
            started = Instance.start(brief.spec(), brief.context());
            first = started.report(InstanceReport.Checks.NONE);
        } catch (Refusal unrunnable) {
            first = launchFailure(unrunnable, log);
        }
        instance = started;
        uplink = new Uplink(brief, first, log);
        checker = started == null ? null : check(started, brief.spec(), uplink, log);
    }

    private static InstanceReport launchFailure(Refusal unrunnable, ProcessLog log) {
        log.note(unrunnable.getMessage());
        return new InstanceReport(null, null, InstanceReport.Checks.NONE, unrunnable.getMessage());
    }

    private static Thread check(Instance instance, InstanceSpec spec, Uplink uplink, ProcessLog log) {
        Probe probe = spec.check().probe() instanceof Check.Pinger pinger
                ? new PingerProbe(pinger, spec.check(), instance, uplink.census(), log)
                : Probe.of(spec.check(), instance);
        return Threads.start("checks", () -> {
            try {
                new Checker(probe, spec, log, checks -> uplink.offer(instance.report(checks))).run();
            } catch (Refusal unrunnable) {
                uplink.offer(launchFailure(unrunnable, log));
            }
        });
    }

    /** Waits for the program's exit code. With no program, it waits to be stopped and gives 0. */
    public int awaitExit() throws InterruptedException {
        Process program = instance == null ? null : instance.program();
        if (program != null) {
            return program.waitFor();
        }
        stopped.await();
        return 0;
    }

    /** For a SIGTERM, which the agent sends to the program too. */
    public void stop() {
        fallSilent();
        if (instance != null) {
            instance.terminateIfOverlooked();
        }
        stopped.countDown();
    }

    private void fallSilent() {
        uplink.stop();
        if (checker != null) {
            checker.interrupt();
        }
    }

    /** May block for as long as a send does. */
    @Override
    public void close() {
        fallSilent();
        uplink.close();
        try {
            if (checker != null) {
                checker.join();
            }
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
