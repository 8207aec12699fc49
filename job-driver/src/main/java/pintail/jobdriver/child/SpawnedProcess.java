package pintail.jobdriver.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import pintail.protocol.work.ExitCodes;

/**
 * A long-lived program that a spawner has started. Unlike the JDK's own processes, its output ends only when all who hold
 * the pipe have closed it.
 */
public final class SpawnedProcess extends Process {
    private final CountDownLatch exited = new CountDownLatch(1);
    private final long pid;
    private final CommandProcesses processes;
    private final OutputStream stdin;
    private final InputStream stdout;
    private final InputStream stderr;
    private volatile int exitCode = ExitCodes.KILLED;

    SpawnedProcess(
            Spawner spawner,
            long pid,
            CommandProcesses processes,
            WritableByteChannel stdin,
            ReadableByteChannel stdout,
            ReadableByteChannel stderr) {
        this.pid = pid;
        this.processes = processes;
        this.stdin = Channels.newOutputStream(stdin);
        this.stdout = Channels.newInputStream(stdout);
        this.stderr = Channels.newInputStream(stderr);
        ShareThreads.start("exit", () -> {
            try {
                exitCode = (int) spawner.awaitReply();
            } catch (ClosedChannelException | ClosedSelectorException spawnerClosed) {
                exitCode = ExitCodes.KILLED;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            } finally {
                exited.countDown();
            }
        });
    }

    /** It and all that it has started. */
    public CommandProcesses processes() {
        return processes;
    }

    /** Reads the output of a program that says little, and closes its pipes. */
    public String readOutput() throws IOException {
        try (stdin;
                stdout;
                stderr) {
            return new String(stdout.readAllBytes(), UTF_8);
        }
    }

    @Override
    public OutputStream getOutputStream() {
        return stdin;
    }

    @Override
    public InputStream getInputStream() {
        return stdout;
    }

    @Override
    public InputStream getErrorStream() {
        return stderr;
    }

    @Override
    public long pid() {
        return pid;
    }

    @Override
    public boolean isAlive() {
        return exited.getCount() > 0;
    }

    @Override
    public int waitFor() throws InterruptedException {
        exited.await();
        return exitCode;
    }

    @Override
    public boolean waitFor(long timeout, TimeUnit unit) throws InterruptedException {
        return exited.await(timeout, unit);
    }

    @Override
    public int exitValue() {
        if (isAlive()) {
            throw new IllegalThreadStateException("process " + pid + " has not exited");
        }
        return exitCode;
    }

    @Override
    public void destroy() {
        if (isAlive()) {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy);
        }
    }
}
