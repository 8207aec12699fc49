package pintail.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import pintail.agent.launch.JvmCommands;
import pintail.agent.launch.Privileges;
import pintail.protocol.Json;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.ToAgent;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;
import pintail.transport.Threads;

/** A process that reads one user's files with that user's rights. Nothing that it says is trusted. */
final class HelperProcess implements AutoCloseable {
    private static final int MAX_LINE_LENGTH = 16 << 20;
    private static final int SHORT_LINE = 512 << 10;
    /** The heap has room for one long answer at a time. */
    private static final Lock LONG_ANSWER = new ReentrantLock(true);

    private final Process process;

    HelperProcess(List<String> command) throws IOException {
        ProcessBuilder builder = Privileges.detached(command);
        builder.environment().putAll(JvmCommands.ENVIRONMENT);
        process = builder.start();
    }

    boolean alive() {
        return process.isAlive();
    }

    void ask(ToAgent.Read read, Duration timeout, Consumer<AgentReply> replies)
            throws IOException, InterruptedException {
        long began = System.nanoTime();
        byte[] start = within(timeout, Duration.ZERO, () -> {
            OutputStream questions = process.getOutputStream();
            questions.write((Json.write(read) + "\n").getBytes(UTF_8));
            questions.flush();
            return readOn(new byte[0], SHORT_LINE);
        });
        if (complete(start)) {
            replies.accept(HelperAnswer.toReply(read.request(), start));
            return;
        }
        Duration spent = Duration.ofNanos(System.nanoTime() - began);
        LONG_ANSWER.lockInterruptibly();
        try {
            byte[] line = within(timeout, spent, () -> readOn(start, MAX_LINE_LENGTH));
            if (!complete(line)) {
                throw new IOException("the answer is over " + Sizes.format(MAX_LINE_LENGTH));
            }
            replies.accept(HelperAnswer.toReply(read.request(), line));
        } finally {
            LONG_ANSWER.unlock();
        }
    }

    /** Runs on a thread of its own, because a helper that hangs in a file system may not even die when killed. */
    private static byte[] within(Duration timeout, Duration spent, Callable<byte[]> step)
            throws IOException, InterruptedException {
        FutureTask<byte[]> task = new FutureTask<>(step);
        Threads.start("file-query", task);
        try {
            return task.get(timeout.minus(spent).toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException slow) {
            throw new IOException("reading took over " + Durations.format(timeout), slow);
        } catch (ExecutionException failure) {
            throw new IOException(
                    "the reader ended without an answer (can the user read Java and Pintail's lib folder?)", failure);
        }
    }

    /** Adds to {@code start} until the line has its end or {@code most} bytes. */
    private byte[] readOn(byte[] start, int most) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        line.writeBytes(start);
        byte[] block = new byte[8192];
        // A helper writes nothing after its line until it is asked again.
        for (byte last = 0; last != '\n' && line.size() < most; ) {
            int count = process.getInputStream().read(block, 0, Math.min(block.length, most - line.size()));
            if (count < 0) {
                throw new EOFException();
            }
            line.write(block, 0, count);
            last = block[count - 1];
        }
        return line.toByteArray();
    }

    private static boolean complete(byte[] line) {
        return line[line.length - 1] == '\n';
    }

    @Override
    public void close() {
        // Process.destroy would also close the streams, and wait for a thread that is stuck in one.
        process.toHandle().destroyForcibly();
    }
}
