package pintail.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import pintail.agent.launch.Jvms;
import pintail.agent.launch.Privileges;
import pintail.protocol.Json;
import pintail.protocol.Refusal;
import pintail.protocol.node.ToAgent;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;
import pintail.transport.Threads;

/** A process that reads one user's files with that user's rights. Nothing that it says is trusted. */
final class HelperProcess implements AutoCloseable {
    static final int LONGEST_LINE = 16 << 20;

    private final Process process;
    private final InputStream answers;

    HelperProcess(List<String> command) throws IOException {
        ProcessBuilder builder = Privileges.detached(command);
        builder.environment().putAll(Jvms.ENVIRONMENT);
        process = builder.start();
        answers = new BufferedInputStream(process.getInputStream());
    }

    boolean alive() {
        return process.isAlive();
    }

    /** Asks on a thread of its own, because a helper that hangs in a file system may not even die when killed. */
    byte[] ask(ToAgent.Read read, Duration patience) throws IOException, InterruptedException {
        FutureTask<byte[]> exchange = new FutureTask<>(() -> {
            OutputStream questions = process.getOutputStream();
            questions.write((Json.write(read) + "\n").getBytes(UTF_8));
            questions.flush();
            return readLine();
        });
        Threads.start("file-query", exchange);
        try {
            return exchange.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException slow) {
            throw new IOException("reading took over " + Durations.format(patience), slow);
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Refusal refusal) {
                throw refusal;
            }
            throw new IOException(
                    "the reader ended without an answer (can the user read Java and Pintail's lib folder?)", failure);
        }
    }

    private byte[] readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] block = new byte[8192];
        while (true) {
            answers.mark(block.length);
            int count = answers.read(block);
            if (count < 0) {
                throw new EOFException();
            }
            int end = 0;
            while (end < count && block[end] != '\n') {
                end++;
            }
            if (line.size() + end > LONGEST_LINE) {
                throw new Refusal(Refusal.Code.TOO_LARGE, "the answer is over " + Sizes.format(LONGEST_LINE));
            }
            line.write(block, 0, end);
            if (end < count) {
                answers.reset();
                answers.skipNBytes(end + 1L);
                return line.toByteArray();
            }
        }
    }

    @Override
    public void close() {
        // Process.destroy would also close the streams, and wait for a thread that is stuck in one.
        process.toHandle().destroyForcibly();
    }
}
