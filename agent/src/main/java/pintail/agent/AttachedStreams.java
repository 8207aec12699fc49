package pintail.agent;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.agent.share.ShareStore;
import pintail.agent.share.Shares;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.files.InputChunk;
import pintail.protocol.files.IoFailures;
import pintail.protocol.files.OutputChunk;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.ToAgent;
import pintail.transport.Threads;
import tools.jackson.databind.node.BooleanNode;

/**
 * Answers the head's requests for attached programs' streams. An answer waits a while for output, or for room for more
 * input, so that a command need not poll. One thread sends them all, so only one chunk of output is in memory.
 */
final class AttachedStreams implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AttachedStreams.class);
    private static final Duration MAX_WAIT = Duration.ofSeconds(3);
    private static final Duration MIN_PAUSE = Duration.ofMillis(1);
    private static final Duration MAX_PAUSE = Duration.ofMillis(100);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(5);

    /** The head asks again for a request that is dropped. */
    private static final int MAX_WAITING = 4096;

    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, Threads.named("streams"), new ThreadPoolExecutor.DiscardPolicy());
    private final Set<Waiting> waiting = ConcurrentHashMap.newKeySet();
    private final NodeName node;
    private final ShareStore store;
    private final Shares shares;

    private interface Attempt {
        /** Null while it is better to wait, which it may not be once it is {@code late}. */
        @Nullable
        AgentReply reply(boolean late);
    }

    AttachedStreams(NodeName node, ShareStore store, Shares shares) {
        this.node = node;
        this.store = store;
        this.shares = shares;
        var unused = thread.scheduleWithFixedDelay(this::sweep, 0, SWEEP_INTERVAL.toSeconds(), TimeUnit.SECONDS);
    }

    void handle(ToAgent.Input input, Consumer<AgentReply> replies) {
        InputChunk.Taken taken = shares.offer(input.share(), input.offset(), input.bytes(), input.last());
        AgentReply reply = new AgentReply(input.request(), Json.MAPPER.valueToTree(taken), null);
        // What waits must not refer to the message, whose bytes would stay in memory with it.
        ShareId share = input.share();
        await(share, late -> late || taken.closed() || shares.wantsInput(share) ? reply : null, replies);
    }

    void handle(ToAgent.Output output, Consumer<AgentReply> replies) {
        await(output.share(), late -> read(output, late), replies);
    }

    /** Looks for the end of a share's output at once, since its command is waiting to exit. */
    void shareEnded(ShareId share) {
        for (Waiting request : waiting) {
            if (request.share.equals(share)) {
                thread.execute(request::attempt);
            }
        }
    }

    private @Nullable AgentReply read(ToAgent.Output output, boolean late) {
        try {
            OutputChunk chunk = store.spool(output.share()).read(output.stream(), output.offset());
            return late || chunk.ended() || chunk.bytes().length > 0
                    ? new AgentReply(output.request(), BooleanNode.valueOf(chunk.ended()), null, chunk.bytes())
                    : null;
        } catch (IOException failure) {
            return new AgentReply(output.request(), null, IoFailures.reason(failure) + " on node " + node);
        }
    }

    private void await(ShareId share, Attempt attempt, Consumer<AgentReply> replies) {
        if (waiting.size() < MAX_WAITING) {
            Waiting request = new Waiting(share, attempt, replies);
            waiting.add(request);
            thread.execute(request);
        }
    }

    private void sweep() {
        try {
            for (ShareId share : store.spooled()) {
                if (!shares.ids().contains(share)) {
                    store.spool(share).deleteIfExpired(Instant.now());
                }
            }
        } catch (IOException | RuntimeException failure) {
            LOG.warn("Cannot delete old output: {}", failure.toString());
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private final class Waiting implements Runnable {
        private final long began = System.nanoTime();
        private final ShareId share;
        private final Attempt attempt;
        private final Consumer<AgentReply> replies;

        Waiting(ShareId share, Attempt attempt, Consumer<AgentReply> replies) {
            this.share = share;
            this.attempt = attempt;
            this.replies = replies;
        }

        @Override
        public void run() {
            attempt();
            if (waiting.contains(this)) {
                long pause = Math.min(MAX_PAUSE.toNanos(), MIN_PAUSE.toNanos() + (System.nanoTime() - began) / 4);
                var unused = thread.schedule(this, pause, TimeUnit.NANOSECONDS);
            }
        }

        void attempt() {
            if (waiting.remove(this)) {
                AgentReply reply = attempt.reply(System.nanoTime() - began > MAX_WAIT.toNanos());
                if (reply == null) {
                    waiting.add(this);
                } else {
                    replies.accept(reply);
                }
            }
        }
    }
}
