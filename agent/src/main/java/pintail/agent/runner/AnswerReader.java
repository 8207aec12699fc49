package pintail.agent.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import pintail.protocol.units.Sizes;

/** Reads a runner's answers to file queries, and hands each to whoever waits for it. */
final class AnswerReader {
    private static final int ID_LENGTH = 36;
    private static final int SHORT_LINE = 512 << 10;
    private static final int MAX_LINE_LENGTH = 16 << 20;

    /** The heap has room for one long answer at a time. */
    private static final Lock LONG_ANSWER = new ReentrantLock(true);

    private final Map<String, CompletableFuture<byte[]>> waiting = new ConcurrentHashMap<>();
    private volatile boolean inLongAnswer;

    void expect(UUID request, CompletableFuture<byte[]> answer) {
        waiting.put(request.toString(), answer);
        var unused = answer.whenComplete((line, failure) -> waiting.remove(request.toString(), answer));
    }

    boolean isIdle() {
        return waiting.isEmpty();
    }

    /** Whether other users' long answers wait for this runner to finish one. */
    boolean inLongAnswer() {
        return inLongAnswer;
    }

    void failAll(String why) {
        waiting.values().forEach(answer -> answer.completeExceptionally(new IOException(why)));
    }

    /** What is left of an answer to an earlier agent has no id that anyone waits for. */
    void readAll(FifoLines lines) throws IOException, InterruptedException {
        while (true) {
            ByteArrayOutputStream id = new ByteArrayOutputStream();
            if (!lines.readInto(id, ID_LENGTH)) {
                CompletableFuture<byte[]> answer = waiting.get(id.toString(UTF_8));
                if (answer == null || !read(lines, answer)) {
                    skipRest(lines);
                }
            }
        }
    }

    /** Returns whether the line has ended. */
    private boolean read(FifoLines lines, CompletableFuture<byte[]> answer) throws IOException, InterruptedException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        if (lines.readInto(line, SHORT_LINE)) {
            answer.complete(line.toByteArray());
            return true;
        }
        LONG_ANSWER.lockInterruptibly();
        try {
            inLongAnswer = true;
            boolean ended = lines.readInto(line, MAX_LINE_LENGTH);
            inLongAnswer = false;
            if (ended) {
                answer.complete(line.toByteArray());
            } else {
                answer.completeExceptionally(new IOException("the answer is over " + Sizes.format(MAX_LINE_LENGTH)));
            }
            return ended;
        } finally {
            LONG_ANSWER.unlock();
        }
    }

    private static void skipRest(FifoLines lines) throws IOException {
        ByteArrayOutputStream part = new ByteArrayOutputStream();
        while (!lines.readInto(part, SHORT_LINE)) {
            part.reset();
        }
    }
}
