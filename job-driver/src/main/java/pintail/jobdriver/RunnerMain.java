package pintail.jobdriver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import pintail.jobdriver.runner.AgentReporter;
import pintail.jobdriver.runner.FileReads;
import pintail.jobdriver.runner.Runner;
import pintail.protocol.Json;
import pintail.protocol.runner.ToRunner;
import pintail.transport.Threads;
import pintail.transport.daemon.LaunchMechanism;
import tools.jackson.core.JacksonException;

/**
 * The runner's main class. An agent starts it as its user, with a umask of 0, and talks to it through its three
 * streams. Its arguments, which end with its agent's folder and its user's name, are only there to be seen in {@code ps}.
 */
public final class RunnerMain {
    /** With nothing running, a runner that no agent has spoken to for this long ends itself. */
    private static final Duration AGENT_TIMEOUT = Duration.ofMinutes(10);

    private RunnerMain() {}

    public static void main(String[] arguments) throws IOException {
        LaunchMechanism.avoidHelper();
        // A runner that has lost a thread of its own would leave shares unserved. Its agent starts another.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            try {
                LoggerFactory.getLogger(RunnerMain.class).error("The thread {} failed", thread.getName(), failure);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        AgentReporter reporter = new AgentReporter(System.err);
        Runner runner = new Runner(reporter::send);
        FileReads reads = new FileReads(new FileOutputStream(FileDescriptor.out));
        AtomicBoolean heard = new AtomicBoolean();
        long period = AGENT_TIMEOUT.toMillis();
        var unused = Executors.newSingleThreadScheduledExecutor(Threads.named("agent-timeout"))
                .scheduleWithFixedDelay(
                        () -> {
                            if (!heard.getAndSet(false) && runner.isIdle()) {
                                Runtime.getRuntime().halt(0);
                            }
                        },
                        period,
                        period,
                        TimeUnit.MILLISECONDS);
        BufferedReader messages = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = messages.readLine(); line != null; line = messages.readLine()) {
            heard.set(true);
            ToRunner message = parse(line);
            if (message instanceof ToRunner.Read read) {
                reads.submit(read.read());
            } else if (message != null) {
                runner.receive(message);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Null for what an agent that was killed has left of a line. */
    private static @Nullable ToRunner parse(String line) {
        try {
            return Json.read(line, ToRunner.class);
        } catch (JacksonException torn) {
            return null;
        }
    }
}
