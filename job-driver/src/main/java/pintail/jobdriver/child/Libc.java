package pintail.jobdriver.child;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.IOException;

/**
 * The C library's calls for starting and watching a command, with the constants of Linux on x86-64 and AArch64. The
 * first use throws a {@link LinkageError} unless JNA loads and the library is glibc 2.34 or later.
 */
final class Libc {
    static final int EINTR = 4;
    static final int ENOEXEC = 8;
    static final int O_RDONLY = 0;
    static final int O_CLOEXEC = 0x80000;
    static final int POLLIN = 1;
    static final int POLLHUP = 0x10;
    static final int SIGKILL = 9;
    static final short POSIX_SPAWN_SETSIGMASK = 8;
    static final short POSIX_SPAWN_SETPGROUP = 2;

    /** Of a posix_spawnattr_t. */
    static final int ATTRIBUTES_BYTES = 336;

    /** Of a posix_spawn_file_actions_t. */
    static final int FILE_ACTIONS_BYTES = 80;

    private static final long SYS_PIDFD_OPEN = 434;

    static {
        Native.register(Libc.class, NativeLibrary.getProcess());
    }

    private Libc() {}

    static native int posix_spawn(
            int[] pid, Pointer path, Pointer actions, Pointer attributes, Pointer arguments, Pointer environment);

    static native int posix_spawnattr_init(Pointer attributes);

    static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    static native int posix_spawn_file_actions_init(Pointer actions);

    static native int posix_spawn_file_actions_addopen(Pointer actions, int fd, byte[] path, int flags, int mode);

    static native int posix_spawn_file_actions_adddup2(Pointer actions, int fd, int target);

    static native int posix_spawn_file_actions_addchdir_np(Pointer actions, byte[] path);

    static native int posix_spawn_file_actions_addclosefrom_np(Pointer actions, int lowest);

    static native int posix_spawn_file_actions_destroy(Pointer actions);

    static native int pipe2(int[] ends, int flags);

    /** A struct pollfd is two ints: the descriptor, then the events asked for and, in the high half, those found. */
    static native int poll(int[] polled, long count, int millis);

    static native long read(int fd, byte[] buffer, long length);

    static native int close(int fd);

    static native int kill(int pid, int signal);

    static native int waitpid(int pid, int[] status, int options);

    private static native long syscall(long number, long first, long second);

    private static native String strerror(int error);

    /** A descriptor that can be read once the process has exited. It needs Linux 5.3; glibc names it from 2.36 on. */
    static int pidfdOpen(long pid) throws IOException {
        return checked(syscall(SYS_PIDFD_OPEN, pid, 0));
    }

    /** For a call that returns -1 and sets errno. */
    static int checked(long returned) throws IOException {
        if (returned < 0) {
            throw failure(Native.getLastError());
        }
        return (int) returned;
    }

    /** For a call that returns the error's number. */
    static void require(int error) throws IOException {
        if (error != 0) {
            throw failure(error);
        }
    }

    static boolean interrupted(long returned) {
        return returned < 0 && Native.getLastError() == EINTR;
    }

    private static IOException failure(int error) {
        return new IOException("error=" + error + ", " + strerror(error));
    }
}
