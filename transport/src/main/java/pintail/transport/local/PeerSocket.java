package pintail.transport.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Function;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.protocol.api.Admission;
import pintail.transport.Threads;

/** A Unix socket that anyone may open. The kernel says who did, and they get an answer meant for them. */
public final class PeerSocket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerSocket.class);

    private final Path path;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

    /** The caller must be the only one that may listen at {@code path}, since this replaces what is there. */
    public PeerSocket(Path path, Function<UserName, Admission> admit) throws IOException {
        this.path = path;
        Files.deleteIfExists(path);
        // A socket's path is limited to 107 bytes, and daemons run in their own folder.
        Path here = Path.of("").toAbsolutePath();
        server.bind(UnixDomainSocketAddress.of(path.startsWith(here) ? here.relativize(path) : path), 1024);
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
        Threads.start("peer-socket", () -> serve(admit));
    }

    private void serve(Function<UserName, Admission> admit) {
        while (server.isOpen()) {
            try (SocketChannel peer = server.accept()) {
                UserName user = new UserName(
                        peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName());
                // The answer fits the socket's buffer, so a peer that never reads holds nobody up.
                peer.write(UTF_8.encode(Json.write(admit.apply(user)) + "\n"));
            } catch (IOException failure) {
                LOG.debug("A local caller got no answer", failure);
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        Files.deleteIfExists(path);
    }
}
