package pintail.agent.files;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import pintail.agent.runner.Runners;
import pintail.protocol.NodeName;
import pintail.protocol.UserName;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.ToAgent;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;
import pintail.transport.Threads;

/** Has users' runners answer the head's queries about log folders, and bounds how many may wait and for how long. */
public final class FileQueries {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_WAITING = 256;

    /** Finding a user's runner may take a look-up of the account, which can hang. */
    private final Executor senders = Executors.newCachedThreadPool(Threads.named("file-queries"));

    private final Map<UserName, Integer> waiting = new ConcurrentHashMap<>();
    private final NodeName node;
    private final Runners runners;
    private final Duration timeout;

    public FileQueries(NodeName node, Runners runners, Duration timeout) {
        this.node = node;
        this.runners = runners;
        this.timeout = timeout;
    }

    /** Has {@code replies} called once, on another thread. Returns false if too many of the user's reads are waiting. */
    public boolean submit(ToAgent.Read read, Consumer<AgentReply> replies) {
        if (waiting.getOrDefault(read.user(), 0) >= MAX_WAITING) {
            return false;
        }
        waiting.merge(read.user(), 1, Integer::sum);
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        // The reply is sent by the thread that has read the answer, so that it reads no other meanwhile.
        var unused = answer.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS).whenComplete((line, failure) -> {
            waiting.computeIfPresent(read.user(), (user, count) -> count == 1 ? null : count - 1);
            if (failure == null) {
                replies.accept(replyOf(read, line));
            } else {
                senders.execute(() -> replies.accept(failed(read, failure)));
            }
        });
        senders.execute(() -> {
            try {
                runners.of(read.user()).ask(read, answer);
            } catch (IOException | InterruptedException | Refusal failure) {
                answer.completeExceptionally(failure);
            }
        });
        return true;
    }

    private AgentReply replyOf(ToAgent.Read read, byte[] line) {
        try {
            return RunnerAnswer.toReply(read.request(), line);
        } catch (IOException malformed) {
            return failed(read, malformed);
        }
    }

    private AgentReply failed(ToAgent.Read read, Throwable failure) {
        String why = failure instanceof TimeoutException
                ? "reading took over " + Durations.format(timeout)
                : failure.getMessage();
        return new AgentReply(
                read.request(),
                null,
                Texts.oneLine("cannot read the files of " + read.user() + " on node " + node + ": " + why));
    }
}
