package pintail.jobdriver.child;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import pintail.transport.Threads;

/** A command that {@link PosixSpawn} started. One poll waits for its exit and for both its pipes. */
final class PosixChild implements Child {
    private static final int NONE = -1;
    private static final int SIGNALLED = 128;

    private final Pipe stdout = new Pipe();
    private final Pipe stderr = new Pipe();
    private int pid = NONE;
    private int pidfd = NONE;
    private int exitCode = NONE;

    /** This process keeps the writing end open too, so that nothing but output or the exit wakes it. */
    private static final class Pipe {
        final int[] ends = {NONE, NONE};
        final int[] unread = {0};

        void open() throws IOException {
            Libc.checked(Libc.pipe2(ends, Libc.O_CLOEXEC));
        }

        void measure() throws IOException {
            Libc.checked(Libc.ioctl(ends[0], Libc.FIONREAD, unread));
        }

        int read(byte[] buffer) throws IOException {
            int length =
                    unread[0] == 0 ? 0 : Libc.checked(Libc.read(ends[0], buffer, Math.min(buffer.length, unread[0])));
            unread[0] -= length;
            return length;
        }
    }

    private PosixChild() {}

    static Child start(ProcessBuilder builder) throws IOException {
        PosixChild child = new PosixChild();
        try {
            child.stdout.open();
            child.stderr.open();
            child.pid = PosixSpawn.start(builder, child.stdout.ends[1], child.stderr.ends[1]);
            child.pidfd = Libc.pidfdOpen(child.pid);
            return child;
        } catch (IOException failure) {
            child.close();
            throw failure;
        }
    }

    /** The pipes are last measured just after the exit, so a background child cannot keep the reader busy. */
    @Override
    public boolean awaitExit(long micros) throws IOException {
        if (exitCode == NONE) {
            int[] polled = poll(micros, pidfd, stdout.ends[0], stderr.ends[0]);
            if (readable(polled, 0)) {
                reap();
            }
            if (readable(polled, 1)) {
                stdout.measure();
            }
            if (readable(polled, 2)) {
                stderr.measure();
            }
        }
        return exitCode != NONE;
    }

    /** The kernel looks at the descriptors in their order. */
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

    private static boolean readable(int[] polled, int place) {
        return ((polled[2 * place + 1] >> Short.SIZE) & Libc.POLLIN) != 0;
    }

    private void reap() throws IOException {
        int[] status = new int[1];
        int reaped = pid;
        pid = NONE;
        Libc.checked(Libc.waitpid(reaped, status, 0));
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
    public void kill(long micros) throws IOException {
        // Once it is reaped, its pid may be another's.
        if (pid != NONE) {
            ProcessHandle.of(pid).ifPresent(Launcher::killTree);
            if (readable(poll(micros, pidfd), 0)) {
                reap();
            }
        }
    }

    /** Kills a command that has not ended, and leaves no zombie however long that takes. */
    @Override
    public void close() {
        int unreaped = pid;
        if (unreaped != NONE) {
            Libc.kill(unreaped, Libc.SIGKILL);
            Threads.start("reaper", () -> Libc.waitpid(unreaped, new int[1], 0));
        }
        for (int descriptor : new int[] {pidfd, stdout.ends[0], stdout.ends[1], stderr.ends[0], stderr.ends[1]}) {
            if (descriptor != NONE) {
                Libc.close(descriptor);
            }
        }
    }
}
