package pintail.jobdriver;

import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.Json;
import pintail.protocol.files.IoFailures;
import pintail.protocol.job.JobStartupConfig;
import pintail.transport.BrokerLink;
import pintail.transport.Threads;

/**
 * The main thread of a driver or a job process: it reads the startup configuration, connects to the broker, runs, and
 * shuts down on SIGTERM or SIGHUP. A sidecar uses some of the same steps.
 */
final class ProcessMainLoop {
    private static final long CLOSE_MILLIS = 200;

    /** Never jumps, as the time of day may. */
    static final InstantSource CLOCK = () -> Instant.EPOCH.plusNanos(System.nanoTime());

    private @Nullable JobComponent component;
    private boolean running;

    private ProcessMainLoop() {}

    /** Never returns. */
    static void runUntilExit(BiFunction<JobStartupConfig, ProcessLog, JobComponent> factory)
            throws InterruptedException {
        haltIfAThreadFails();
        ProcessMainLoop processMainLoop = new ProcessMainLoop();
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> processMainLoop.terminate(main), "terminate"));
        ProcessLog log = new ProcessLog(System.err);
        try {
            JobStartupConfig config = readStartupConfig(JobStartupConfig.class);
            JobComponent component = processMainLoop.make(() -> factory.apply(config, log));
            BrokerLink link = BrokerLink.open(config.broker());
            processMainLoop.markRunning();
            DrainSignal.handle(component::drain);
            component.run(link);
            halt(component.exitCode(), link::close);
        } catch (IOException failure) {
            log.note(IoFailures.reason(failure));
            Runtime.getRuntime().halt(1);
        }
    }

    static void haltIfAThreadFails() {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            try {
                LoggerFactory.getLogger(ProcessMainLoop.class).error("The thread {} failed", thread.getName(), failure);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
    }

    static <T> T readStartupConfig(Class<T> type) throws IOException {
        return Json.MAPPER.readValue(System.in.readAllBytes(), type);
    }

    /** A thread left in a socket read would hold up the JVM's exit by 300 ms, so {@code disconnect} gets a moment. */
    static void halt(int code, Runnable disconnect) throws InterruptedException {
        Threads.start("close", disconnect).join(CLOSE_MILLIS);
        Runtime.getRuntime().halt(code);
    }

    private synchronized JobComponent make(Supplier<JobComponent> factory) {
        component = factory.get();
        return component;
    }

    private synchronized void markRunning() {
        running = true;
    }

    /** Only a halt can give exit code 0 after a signal. The agent stops whatever programs that leaves. */
    private void terminate(Thread main) {
        synchronized (this) {
            if (component != null) {
                component.stop();
            }
            if (!running) {
                Runtime.getRuntime().halt(0);
            }
        }
        try {
            main.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
