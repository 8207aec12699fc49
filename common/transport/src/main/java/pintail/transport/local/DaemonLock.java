package pintail.transport.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** A file that a daemon keeps locked while it lives, with its pid inside. Unlike a bare pid, it is never stale. */
public final class DaemonLock implements AutoCloseable {
    /** Commands take the lock for an instant, to see whether it is held. */
    private static final int TRIES = 20;

    private final FileChannel file;

    private DaemonLock(FileChannel file) {
        this.file = file;
    }

    /** Empty if another process holds it. */
    public static Optional<DaemonLock> take(Path path) throws IOException, InterruptedException {
        FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        for (int attempt = 0; attempt < TRIES; attempt++) {
            if (file.tryLock() != null) {
                file.truncate(0).write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
                return Optional.of(new DaemonLock(file));
            }
            Thread.sleep(25);
        }
        file.close();
        return Optional.empty();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
