package pintail.head;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.transport.local.PeerSocket;

/**
 * The Unix socket at which local users get a token. It stays open while the head waits, stands by and becomes active.
 */
final class LocalAuthSocket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalAuthSocket.class);
    private static final Duration RETRY = Duration.ofMillis(500);

    private final Path path;
    private volatile Function<UserName, LocalLogin> admit = refusing("the head is starting");
    private @Nullable PeerSocket socket;

    LocalAuthSocket(Path stateFolder) {
        path = stateFolder.resolve(StateFolder.SOCKET);
    }

    synchronized void serve(Function<UserName, LocalLogin> login) throws IOException {
        admit = login;
        if (socket == null) {
            socket = new PeerSocket(path, user -> CompletableFuture.completedFuture(admit.apply(user)));
        }
    }

    private static Function<UserName, LocalLogin> refusing(String reason) {
        return user -> {
            throw Refusal.unavailable(reason);
        };
    }

    /**
     * Repeats {@code attempt} while it is refused for a temporary reason, which is logged and told to the socket's
     * clients.
     */
    <T> T retryWhileUnavailable(Supplier<T> attempt) throws IOException, InterruptedException {
        Function<UserName, LocalLogin> before = admit;
        for (String lastReason = ""; ; Thread.sleep(RETRY.toMillis())) {
            try {
                T result = attempt.get();
                admit = before;
                return result;
            } catch (Refusal refusal) {
                if (refusal.code() != Refusal.Code.UNAVAILABLE && refusal.code() != Refusal.Code.DISK_FULL) {
                    throw refusal;
                }
                if (!lastReason.equals(refusal.getMessage())) {
                    lastReason = refusal.getMessage();
                    LOG.warn("The head waits, since {}", lastReason);
                    serve(refusing("the head waits, since " + lastReason));
                }
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }
}
