package pintail.jobdriver.sidecar;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.child.Command;
import pintail.jobdriver.text.ProcessLog;
import pintail.jobdriver.userjvm.UserJvmProcess;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.service.ServiceCounts;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Durations;
import pintail.uima.Frame;

/**
 * A health check that asks a user's DUCC pinger. It keeps the pinger's JVM from one check to the next, and replaces it
 * when it dies or hangs.
 */
final class PingerProbe implements Probe {
    /** A JVM's start and a pinger's init may span several checks, each of which waits this long for them. */
    private static final Duration START_WAIT = Duration.ofSeconds(3);

    private static final Duration MIN_TIME_TO_START = Duration.ofMinutes(1);
    private static final long STOP_MILLIS = 1000;

    private final Check.Pinger pinger;
    private final Check check;
    private final MonitoredInstance instance;
    private final Future<Supplier<ServiceCounts>> counts;
    private final ProcessLog log;
    private @Nullable Jvm jvm;
    private boolean everLoaded;
    private boolean ready;

    private record Jvm(UserJvmProcess userJvmProcess, BlockingQueue<Frame> frames, long startedNanos) {}

    /** {@code counts} is done once the head has sent any, and then gives the newest. */
    PingerProbe(
            Check.Pinger pinger,
            Check check,
            MonitoredInstance instance,
            Future<Supplier<ServiceCounts>> counts,
            ProcessLog log) {
        this.pinger = pinger;
        this.check = check;
        this.instance = instance;
        this.counts = counts;
        this.log = log;
    }

    @Override
    public ProbeResult check() throws InterruptedException {
        Supplier<ServiceCounts> newest;
        try {
            newest = counts.get(START_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException silent) {
            return ProbeResult.failed("the pinger waits to hear from the head");
        }
        Jvm running = jvm == null ? start(newest.get().registration()) : jvm;
        jvm = running;
        while (!ready) {
            Frame frame = running.frames.poll(START_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            if (frame == null) {
                Duration limit = Collections.max(List.of(MIN_TIME_TO_START, check.timeout()));
                return System.nanoTime() - running.startedNanos < limit.toNanos()
                        ? ProbeResult.failed("the pinger is starting")
                        : discard(
                                running,
                                ProbeResult.failed("the pinger did not start within " + Durations.format(limit)));
            }
            switch (frame.kind()) {
                case LOADED -> everLoaded = true;
                case READY -> ready = true;
                case HELLO -> {}
                default -> {
                    return lost(running, frame);
                }
            }
        }
        running.userJvmProcess.send(new Frame(Frame.Kind.PING, wordsOf(newest.get())));
        Frame answer = running.frames.poll(check.timeout().toMillis(), TimeUnit.MILLISECONDS);
        if (answer == null) {
            return discard(running, ProbeResult.timedOut(check.timeout()));
        }
        return answer.kind() == Frame.Kind.PONG ? resultOf(answer) : lost(running, answer);
    }

    private Jvm start(ServiceCounts.Registration service) throws InterruptedException {
        List<String> words = new ArrayList<>(List.of(
                "pinger",
                "class=" + pinger.className(),
                "endpoint=" + service.name(),
                "service-id=" + service.id(),
                "monitor-rate=" + check.interval().toMillis(),
                "failure-max=" + service.maxFailures(),
                "failure-window="
                        + Math.min(Integer.MAX_VALUE, service.failureWindow().toMinutes()),
                "do-log=" + pinger.logged(),
                "autostart-enabled=" + service.autostart(),
                "last-use="
                        + requireNonNullElse(service.lastUse(), Instant.EPOCH).toEpochMilli()));
        if (pinger.arguments() != null) {
            words.add("arguments=" + instance.fill(pinger.arguments()));
        }
        BlockingQueue<Frame> frames = new LinkedBlockingQueue<>();
        UserJvmProcess userJvmProcess = new UserJvmProcess(
                new Command(pinger.jvm().command(UserJvmProcess.lib(), words), instance.variables()),
                instance.launcher(),
                instance.spawnerOfChecks(),
                pinger.logged() ? log : ProcessLog.NONE,
                frames::put);
        return new Jvm(userJvmProcess, frames, System.nanoTime());
    }

    private static List<String> wordsOf(ServiceCounts counts) {
        List<String> words = new ArrayList<>(
                List.of("autostart-enabled=" + counts.registration().autostart(), "run-failures=" + counts.failures()));
        counts.instances().forEach(id -> words.add("all-instances=" + id));
        counts.serving().forEach(id -> words.add("active-instances=" + id));
        counts.users().forEach(id -> words.add("references=" + id));
        return words;
    }

    /** A pinger takes itself for its service's only one, so only that of instance 0 has a say in it. */
    private ProbeResult resultOf(Frame pong) {
        String info = pong.text(2).isBlank() ? "" : ": " + pong.text(2);
        if (!pong.flag(0)) {
            return ProbeResult.failed("not alive" + info);
        }
        boolean hasSay = "0".equals(instance.launcher().variable(InstanceSpec.NUMBER_VARIABLE));
        long lastUse = Long.parseLong(pong.text(5));
        var advice = new InstanceReport.Advice(
                pong.text(4).isEmpty() ? null : pong.flag(4),
                lastUse > 0 ? Instant.ofEpochMilli(lastUse) : null,
                pong.flag(6));
        return new ProbeResult(
                true,
                (pong.flag(1) ? "healthy" : "not healthy") + info,
                hasSay && pong.number(3) != 0 ? new InstanceReport.Ask(pong.number(3), true) : null,
                hasSay ? advice : null);
    }

    /** A pinger that has never been made will not be next time either. */
    private ProbeResult lost(Jvm ended, Frame last) throws InterruptedException {
        String why = last.kind() == Frame.Kind.FATAL
                ? "the pinger stopped: " + last.text(0)
                : "the pinger's JVM " + ended.userJvmProcess.describeExit(last);
        ProbeResult result = discard(ended, ProbeResult.failed(why));
        if (!everLoaded) {
            throw Refusal.invalid(why);
        }
        return result;
    }

    private ProbeResult discard(Jvm useless, ProbeResult result) throws InterruptedException {
        jvm = null;
        ready = false;
        useless.userJvmProcess.close(STOP_MILLIS);
        return result;
    }
}
