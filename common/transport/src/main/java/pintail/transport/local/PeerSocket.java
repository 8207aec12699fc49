package pintail.transport.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.text.Refusal;
import pintail.transport.Threads;

/**
 * A Unix socket that gives each local user a token. Anyone may open it, and the kernel's peer credentials say who did.
 */
public final class PeerSocket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerSocket.class);

    private final Path path;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

    /**
     * The caller must be the only one that may listen at {@code path}, since this replaces what is there. Each answer
     * must come in a bounded time, and may be a {@link Refusal}.
     */
    public PeerSocket(Path path, Function<UserName, CompletableFuture<LocalLogin>> admit) throws IOException {
        this.path = path;
        Files.deleteIfExists(path);
        // A socket's path is limited to 107 bytes, and daemons run in their own folder.
        Path here = Path.of("").toAbsolutePath();
        server.bind(UnixDomainSocketAddress.of(path.startsWith(here) ? here.relativize(path) : path), 1024);
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
        Threads.start("peer-socket", () -> serve(admit));
    }

    private void serve(Function<UserName, CompletableFuture<LocalLogin>> admit) {
        while (server.isOpen()) {
            try {
                SocketChannel peer = server.accept();
                var unused = CompletableFuture.completedFuture(peer)
                        .thenApply(PeerSocket::userOf)
                        .thenCompose(admit)
                        .whenComplete((login, failure) -> answer(peer, failure == null ? login : denial(failure)));
            } catch (IOException failure) {
                LOG.debug("A local caller was not accepted", failure);
            }
        }
    }

    private static UserName userOf(SocketChannel peer) {
        try {
            return new UserName(
                    peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static LocalLogin.Denial denial(Throwable failure) {
        return LocalLogin.Denial.of(
                failure.getCause() instanceof Refusal refusal
                        ? refusal
                        : Refusal.unavailable(String.valueOf(failure.getCause())));
    }

    /** The answer fits the socket's buffer, so a peer that never reads holds nobody up. */
    private static void answer(SocketChannel peer, Object answer) {
        try (peer) {
            peer.write(UTF_8.encode(Json.write(answer) + "\n"));
        } catch (IOException failure) {
            LOG.debug("A local caller got no answer", failure);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        Files.deleteIfExists(path);
    }
}
