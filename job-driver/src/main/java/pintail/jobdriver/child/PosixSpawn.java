package pintail.jobdriver.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Starts what a {@link ProgramLauncher#builder} describes, as the JDK would, with one call of posix_spawn. */
final class PosixSpawn {
    private static final int STDIN = 0;
    private static final int STDOUT = 1;
    private static final int STDERR = 2;

    /** A new process group, and no signal blocked, though the JVM's threads block SIGQUIT. */
    private static final Memory ATTRIBUTES = new Memory(Libc.ATTRIBUTES_BYTES);

    static {
        Libc.posix_spawnattr_init(ATTRIBUTES);
        Libc.posix_spawnattr_setflags(ATTRIBUTES, (short) (Libc.POSIX_SPAWN_SETSIGMASK | Libc.POSIX_SPAWN_SETPGROUP));
    }

    private PosixSpawn() {}

    /** Returns the pid. The program must have been located. */
    static int start(ProcessBuilder builder, int stdout, int stderr) throws IOException {
        try (Memory actions = new Memory(Libc.FILE_ACTIONS_BYTES)) {
            Libc.require(Libc.posix_spawn_file_actions_init(actions));
            try {
                plan(actions, builder, stdout, stderr);
                return spawn(actions, builder);
            } finally {
                Libc.posix_spawn_file_actions_destroy(actions);
            }
        }
    }

    private static void plan(Pointer actions, ProcessBuilder builder, int stdout, int stderr) throws IOException {
        Libc.require(Libc.posix_spawn_file_actions_adddup2(actions, stdout, STDOUT));
        Libc.require(Libc.posix_spawn_file_actions_adddup2(actions, stderr, STDERR));
        Libc.require(Libc.posix_spawn_file_actions_addopen(actions, STDIN, cString("/dev/null"), Libc.O_RDONLY, 0));
        // The JVM's own descriptors, the broker's socket among them, would outlive an exec.
        Libc.require(Libc.posix_spawn_file_actions_addclosefrom_np(actions, STDERR + 1));
        Libc.require(Libc.posix_spawn_file_actions_addchdir_np(
                actions, cString(requireNonNull(builder.directory()).getPath())));
    }

    private static int spawn(Pointer actions, ProcessBuilder builder) throws IOException {
        List<String> command = new ArrayList<>(List.of("/bin/sh"));
        command.addAll(builder.command());
        List<String> variables = new ArrayList<>();
        builder.environment().forEach((name, value) -> variables.add(name + "=" + value));
        try (Memory bySh = cStrings(command);
                Memory environment = cStrings(variables)) {
            Pointer arguments = bySh.share(Long.BYTES);
            int[] pid = new int[1];
            int error = Libc.posix_spawn(pid, arguments.getPointer(0), actions, ATTRIBUTES, arguments, environment);
            if (error == Libc.ENOEXEC) {
                // A script with no #! line.
                error = Libc.posix_spawn(pid, bySh.getPointer(0), actions, ATTRIBUTES, bySh, environment);
            }
            Libc.require(error);
            return pid[0];
        }
    }

    /** An array of pointers that ends in a null, followed by the strings themselves. */
    private static Memory cStrings(List<String> strings) throws IOException {
        long[] pointers = new long[strings.size() + 1];
        long textAt = (long) Long.BYTES * pointers.length;
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int i = 0; i < strings.size(); i++) {
            pointers[i] = textAt + text.size();
            text.writeBytes(cString(strings.get(i)));
        }
        Memory block = new Memory(textAt + text.size());
        for (int i = 0; i < strings.size(); i++) {
            pointers[i] += Pointer.nativeValue(block);
        }
        block.write(0, pointers, 0, pointers.length);
        block.write(textAt, text.toByteArray(), 0, text.size());
        return block;
    }

    private static byte[] cString(String text) throws IOException {
        if (text.indexOf('\0') >= 0) {
            throw new IOException("invalid null character in command");
        }
        return (text + '\0').getBytes(UTF_8);
    }
}
