package pintail.jobdriver.child;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.items.Output;

/**
 * Watches one command to its end. It polls the pipes, which takes no thread of its own and, unlike a blocking read,
 * cannot be held up by a background child that keeps them open.
 */
public final class CommandRun {
    private static final long BUSY_POLL_MICROS = 200;
    private static final long FIRST_POLL_MICROS = 10_000;
    private static final long SLOWEST_POLL_MICROS = 50_000;
    private static final long KILL_WAIT_MICROS = 5_000_000;

    public enum End {
        EXITED,
        TIMED_OUT,
        TOO_MUCH_OUTPUT
    }

    private final Child child;
    private final byte[] buffer;
    private final ByteArrayOutputStream stdout;
    private final Stderr stderr;

    public CommandRun(Child child, byte[] buffer, ProcessLog log) {
        this(child, buffer, log, new ByteArrayOutputStream());
    }

    /** With a {@link Tail} as {@code stdout}, there is never too much output. */
    public CommandRun(Child child, byte[] buffer, ProcessLog log, ByteArrayOutputStream stdout) {
        this.stdout = stdout;
        this.child = child;
        this.buffer = buffer;
        stderr = new Stderr(log);
    }

    /** Unless the command exited, it has been killed with all its descendants. */
    public End await(@Nullable Duration timeout) throws IOException, InterruptedException {
        End end = watch(timeout);
        if (end != End.EXITED) {
            child.kill(KILL_WAIT_MICROS);
        }
        return end;
    }

    private End watch(@Nullable Duration timeout) throws IOException, InterruptedException {
        long started = System.nanoTime();
        long pause = FIRST_POLL_MICROS;
        while (true) {
            boolean exited = child.awaitExit(pause);
            boolean flowing = poll();
            if (stdout.size() > Output.MOST_BYTES) {
                return End.TOO_MUCH_OUTPUT;
            }
            if (exited && !flowing) {
                return End.EXITED;
            }
            if (!exited && timeout != null && System.nanoTime() - started > timeout.toNanos()) {
                return End.TIMED_OUT;
            }
            pause = flowing ? 0 : Math.min(Math.max(BUSY_POLL_MICROS, pause * 2), SLOWEST_POLL_MICROS);
        }
    }

    /** Returns whether there was anything to read. */
    private boolean poll() throws IOException {
        int output = child.readStdout(buffer);
        stdout.write(buffer, 0, output);
        int errors = child.readStderr(buffer);
        if (errors > 0) {
            stderr.add(buffer, errors);
        }
        return output + errors > 0;
    }

    public int exitCode() {
        return child.exitCode();
    }

    public byte[] stdout() {
        return stdout.toByteArray();
    }

    public String stderr() {
        return stderr.tail();
    }
}
