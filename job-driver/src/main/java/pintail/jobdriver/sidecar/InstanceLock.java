package pintail.jobdriver.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.child.ProgramLauncher;
import pintail.protocol.files.IoFailures;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.UserContext;

/**
 * Keeps two instances with one number from running at once, on all nodes that share the lock's folder. The program and
 * its children inherit one lock, which outlasts a killed sidecar. The sidecar holds another, since a program may close
 * its descriptors.
 */
final class InstanceLock {
    private static final int BUSY = 99;

    private final Path programFile;
    private final String flock;

    /** Closing it would release the sidecar's lock, which lasts as long as this JVM. */
    private @Nullable FileChannel held;

    InstanceLock(String file, UserContext context) {
        programFile = Path.of(file);
        flock = new ProgramLauncher(context).shellTool("flock");
    }

    /** Returns false while an earlier instance holds either lock. It refuses if the folder has no locks. */
    boolean tryTake() {
        try {
            if (held == null) {
                // The sidecars of earlier versions lock this name too.
                FileChannel channel = open(Path.of(programFile + ".keeper"));
                if (channel.tryLock() == null) {
                    channel.close();
                    return false;
                }
                held = channel;
                open(programFile).close();
            }
            Process probe = new ProcessBuilder(
                            flock, "--nonblock", "--conflict-exit-code=" + BUSY, programFile.toString(), "/bin/true")
                    .redirectErrorStream(true)
                    .start();
            String said = new String(probe.getInputStream().readAllBytes(), UTF_8);
            int code = probe.onExit().join().exitValue();
            if (code != 0 && code != BUSY) {
                throw new IOException(said.strip());
            }
            return code == 0;
        } catch (IOException failure) {
            throw Refusal.invalid("cannot lock " + programFile + ": " + IoFailures.reason(failure)
                    + "; give a --log-dir that has file locks, or --start-first if two copies may run at once");
        }
    }

    /** Whoever can open a file can lock it. */
    private static FileChannel open(Path file) throws IOException {
        return FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** The command that runs {@code program}, in the same process, with the lock. */
    List<String> around(List<String> program) {
        return Stream.concat(Stream.of(flock, "--no-fork", programFile.toString()), program.stream())
                .toList();
    }
}
