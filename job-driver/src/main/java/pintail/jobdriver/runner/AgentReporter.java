package pintail.jobdriver.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pintail.protocol.Json;
import pintail.protocol.runner.FromRunner;
import pintail.transport.Threads;

/**
 * Writes a runner's messages to its agent, on a thread of its own. While no agent reads them, only the latest state of
 * each share is kept.
 */
public final class AgentReporter {
    private final Map<Object, FromRunner> waiting = new LinkedHashMap<>();

    public AgentReporter(PrintStream out) {
        Threads.start("agent-reporter", () -> {
            try {
                while (true) {
                    // The first line end parts the messages from whatever else the JVM has written there.
                    StringBuilder lines = new StringBuilder("\n");
                    takeAll()
                            .forEach(
                                    message -> lines.append(Json.write(message)).append('\n'));
                    out.writeBytes(lines.toString().getBytes(UTF_8));
                    out.flush();
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
    }

    public synchronized void send(FromRunner message) {
        waiting.put(message instanceof FromRunner.State state ? state.share() : message, message);
        notifyAll();
    }

    private synchronized List<FromRunner> takeAll() throws InterruptedException {
        while (waiting.isEmpty()) {
            wait();
        }
        List<FromRunner> taken = List.copyOf(waiting.values());
        waiting.clear();
        return taken;
    }
}
