package pintail.agent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.text.Refusal;
import pintail.transport.local.DaemonLock;
import pintail.transport.local.PeerSocket;

/**
 * The Unix socket at which local users get a token for the REST API. A lock beside it keeps a second agent from taking
 * it.
 */
final class AgentSocket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AgentSocket.class);

    private final @Nullable Path path;
    private @Nullable DaemonLock lock;
    private @Nullable PeerSocket socket;

    private AgentSocket(@Nullable Path path, @Nullable DaemonLock lock) {
        this.path = path;
        this.lock = lock;
    }

    /** An empty {@code name} gives one that serves nobody. */
    static AgentSocket claim(String name) throws IOException, InterruptedException {
        if (name.isEmpty()) {
            return new AgentSocket(null, null);
        }
        Path path = Path.of(name).toAbsolutePath();
        Path folder = requireNonNull(path.getParent());
        if (!Files.isDirectory(folder)) {
            Files.setPosixFilePermissions(
                    Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Path lockFile = Path.of(path + AgentConfig.SOCKET_LOCK_SUFFIX);
        DaemonLock lock = DaemonLock.take(lockFile).orElseThrow(() -> Refusal.conflict("another agent serves " + path));
        // Whoever can read the file can lock it, and so keep the next agent out.
        Files.setPosixFilePermissions(lockFile, PosixFilePermissions.fromString("rw-------"));
        return new AgentSocket(path, lock);
    }

    synchronized void serve(Function<UserName, CompletableFuture<LocalLogin>> admit) throws IOException {
        if (path != null && lock != null) {
            socket = new PeerSocket(path, admit);
        }
    }

    /** Only the first call removes the socket, which by the second may be another agent's. */
    @Override
    public synchronized void close() {
        DaemonLock held = lock;
        PeerSocket served = socket;
        lock = null;
        socket = null;
        try (held;
                served) {
            LOG.debug("Local users are no longer vouched for");
        } catch (IOException failure) {
            LOG.warn("Cannot remove {}: {}", path, failure.getMessage());
        }
    }
}
