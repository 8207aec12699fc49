package pintail.jobdriver.child;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import pintail.transport.Threads;
import pintail.transport.process.OpenFiles;

/** A command that {@link PosixSpawn} started. One poll waits for its exit and for both its pipes. */
final class PosixChildProcess implements ChildProcess {
    private static final int NONE = -1;
    private static final int SIGNALLED = 128;
    private static final int READING = 0;
    private static final int WRITING = 1;

    private final Pipe stdout = new Pipe();
    private final Pipe stderr = new Pipe();
    private int pid = NONE;
    private int pidfd = NONE;
    private int exitCode = NONE;
    private boolean reaped;

    /** This process keeps the writing end open too until the exit, so that nothing but output or the exit wakes it. */
    private static final class Pipe {
        final int[] ends = {NONE, NONE};
        boolean readable;

        void open() throws IOException {
            Libc.checked(Libc.pipe2(ends, Libc.O_CLOEXEC));
        }

        void found(int events) {
            readable = (events & Libc.POLLIN) != 0;
            if (events == Libc.POLLHUP) {
                close(READING);
            }
        }

        int read(byte[] buffer) throws IOException {
            int length = readable ? Libc.checked(Libc.read(ends[READING], buffer, buffer.length)) : 0;
            readable = false;
            return length;
        }

        void close(int end) {
            if (ends[end] != NONE) {
                Libc.close(ends[end]);
                ends[end] = NONE;
            }
        }
    }

    private PosixChildProcess() {}

    static ChildProcess start(ProcessBuilder builder) throws IOException {
        PosixChildProcess child = new PosixChildProcess();
        try {
            child.stdout.open();
            child.stderr.open();
            child.pid = PosixSpawn.start(builder, child.stdout.ends[WRITING], child.stderr.ends[WRITING]);
            child.pidfd = Libc.pidfdOpen(child.pid);
            return child;
        } catch (IOException failure) {
            child.close();
            throw failure;
        }
    }

    @Override
    public boolean awaitExit(long micros) throws IOException {
        int[] polled = poll(micros, exitCode == NONE ? pidfd : NONE, stdout.ends[READING], stderr.ends[READING]);
        if (events(polled, 0) != 0) {
            reap();
            stdout.close(WRITING);
            stderr.close(WRITING);
            return awaitExit(0);
        }
        stdout.found(events(polled, 1));
        stderr.found(events(polled, 2));
        return exitCode != NONE;
    }

    /** The kernel passes over a negative descriptor. */
    private static int[] poll(long micros, int... descriptors) throws IOException {
        int[] polled = new int[2 * descriptors.length];
        for (int i = 0; i < descriptors.length; i++) {
            polled[2 * i] = descriptors[i];
            polled[2 * i + 1] = Libc.POLLIN;
        }
        int ready = Libc.poll(polled, descriptors.length, (int) TimeUnit.MICROSECONDS.toMillis(micros + 999));
        if (!Libc.interrupted(ready)) {
            Libc.checked(ready);
        }
        return polled;
    }

    private static int events(int[] polled, int place) {
        return polled[2 * place + 1] >> Short.SIZE;
    }

    private void reap() throws IOException {
        int[] status = new int[1];
        reaped = true;
        Libc.checked(Libc.waitpid(pid, status, 0));
        int signal = status[0] & 0x7F;
        exitCode = signal == 0 ? (status[0] >> Byte.SIZE) & 0xFF : SIGNALLED + signal;
    }

    @Override
    public int readStdout(byte[] buffer) throws IOException {
        return stdout.read(buffer);
    }

    @Override
    public int readStderr(byte[] buffer) throws IOException {
        return stderr.read(buffer);
    }

    @Override
    public int exitCode() {
        return exitCode;
    }

    @Override
    public boolean outputEnded() {
        return stdout.ends[READING] == NONE && stderr.ends[READING] == NONE;
    }

    @Override
    public Set<String> openPipes() {
        return Stream.of(stdout, stderr)
                .filter(pipe -> pipe.ends[READING] != NONE)
                .map(pipe -> OpenFiles.of(ProcessHandle.current().pid(), pipe.ends[READING]))
                .collect(toSet());
    }

    @Override
    public boolean mayHaveLeftProcesses() {
        return Libc.kill(-pid, 0) == 0;
    }

    @Override
    public long pid() {
        return pid;
    }

    /** Kills a command that has not ended, and leaves no zombie however long that takes. */
    @Override
    public void close() {
        if (pid != NONE && !reaped) {
            Libc.kill(pid, Libc.SIGKILL);
            Threads.start("reaper", () -> Libc.waitpid(pid, new int[1], 0));
        }
        for (int descriptor : new int[] {pidfd, stdout.ends[0], stdout.ends[1], stderr.ends[0], stderr.ends[1]}) {
            if (descriptor != NONE) {
                Libc.close(descriptor);
            }
        }
    }
}
