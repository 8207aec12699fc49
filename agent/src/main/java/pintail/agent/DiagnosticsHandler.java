package pintail.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import pintail.agent.inventory.HostPreflight;
import pintail.protocol.Json;
import pintail.protocol.daemon.LogLevels;
import pintail.protocol.daemon.NodeDiagnostics;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.ToAgent;
import pintail.protocol.text.Refusal;
import pintail.transport.Threads;
import pintail.transport.daemon.Installation;
import pintail.transport.daemon.Loggers;

/** Answers the head's questions about the agent itself, on a thread that can hang in a file system and harm nothing. */
final class DiagnosticsHandler implements AutoCloseable {
    private static final int MAX_WAITING = 64;

    private final ExecutorService thread = Threads.dropping("diagnostics", MAX_WAITING);
    private final Installation installation = Installation.own();
    private final List<Path> folders;

    private interface Question {
        Object answer() throws IOException, InterruptedException;
    }

    /** Its report tells how full the file systems of {@code folders} are. */
    DiagnosticsHandler(List<Path> folders) {
        this.folders = folders;
    }

    void handle(ToAgent.Diagnose diagnose, Consumer<AgentReply> replies) {
        answer(
                diagnose.request(),
                replies,
                () -> new NodeDiagnostics.Report(
                        HostPreflight.take(), installation.facts(InstantSource.system(), folders)));
    }

    void handle(ToAgent.Levels levels, Consumer<AgentReply> replies) {
        LogLevels.Change change = levels.change();
        answer(levels.request(), replies, () -> change == null ? Loggers.levels() : Loggers.change(change));
    }

    private void answer(UUID request, Consumer<AgentReply> replies, Question question) {
        thread.execute(() -> {
            try {
                replies.accept(new AgentReply(request, Json.MAPPER.valueToTree(question.answer()), null));
            } catch (IOException | UncheckedIOException | Refusal failure) {
                replies.accept(new AgentReply(request, null, String.valueOf(failure.getMessage())));
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            }
        });
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
