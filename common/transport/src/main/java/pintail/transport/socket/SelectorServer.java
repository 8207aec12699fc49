package pintail.transport.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.apache.activemq.command.BrokerInfo;
import org.apache.activemq.transport.TransportServerSupport;
import org.apache.activemq.util.ServiceStopper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.transport.Threads;
import pintail.transport.process.KernelFiles;

/**
 * Listens for the broker's clients. It takes connections as soon as it is made, so that TLS handshakes overlap a head's
 * start, but their logins wait until the broker has started it.
 */
public final class SelectorServer extends TransportServerSupport {
    private static final Logger LOG = LoggerFactory.getLogger(SelectorServer.class);
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int BACKLOG = 4096;

    /** A login that takes longer may be waiting for a head, whose own must get past it. */
    private static final Duration LOGIN_TURN = Duration.ofMillis(1);

    /** Time in which the client waits for this server does not count. */
    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(45);

    /** Descriptors that clients may not take, since the head needs them for its store, its jars and its API. */
    private static final int RESERVED_FILES = 400;

    private final long maxSockets = maxSockets();

    final long loginTicks;

    /** They leave a core to the head, however many nodes come at once. */
    final ExecutorService handshakes =
            Executors.newFixedThreadPool(Math.max(1, CORES - 1), Threads.named("broker-tls"));

    /** A login may wait for a head to log in, so these have no bound. */
    final ExecutorService logins = Executors.newCachedThreadPool(Threads.named("broker-logins"));

    private final ServerSocketChannel listener;
    private final InetSocketAddress address;
    private final @Nullable SSLContext tls;
    private final List<SelectorLoop> loops = new ArrayList<>();
    private final BlockingQueue<SelectorTransport> loggingIn = new LinkedBlockingQueue<>();

    public SelectorServer(InetSocketAddress wanted, @Nullable SSLContext tls) throws IOException {
        this(wanted, tls, LOGIN_TIMEOUT);
    }

    SelectorServer(InetSocketAddress wanted, @Nullable SSLContext tls, Duration loginTimeout) throws IOException {
        loginTicks = loginTimeout.dividedBy(SelectorLoop.TICK);
        this.tls = tls;
        listener = ServerSocketChannel.open();
        try {
            listener.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            listener.bind(wanted, BACKLOG).configureBlocking(false);
        } catch (IOException taken) {
            listener.close();
            throw taken;
        }
        address = (InetSocketAddress) listener.getLocalAddress();
        // It only names the connector: clients learn the address elsewhere.
        setConnectURI(URI.create("tcp://127.0.0.1:" + address.getPort()));
        while (loops.size() < Math.max(1, CORES / 4)) {
            loops.add(new SelectorLoop());
        }
        Acceptor acceptor = new Acceptor(listener.register(loops.get(0).selector, SelectionKey.OP_ACCEPT));
        acceptor.key.attach(acceptor);
        loops.forEach(Thread::start);
    }

    private static long maxSockets() {
        Matcher limit =
                Pattern.compile("Max open files +(\\d+)").matcher(KernelFiles.read(Path.of("/proc/self/limits")));
        long files = limit.find() ? Long.parseLong(limit.group(1)) : Long.MAX_VALUE;
        return files - Math.min(RESERVED_FILES, files / 2);
    }

    private final class Acceptor implements SelectorLoop.Handler {
        private final SelectionKey key;
        private int nextLoop;

        Acceptor(SelectionKey key) {
            this.key = key;
        }

        @Override
        public void ready(SelectionKey same) {
            try {
                for (SocketChannel channel = listener.accept(); channel != null; channel = listener.accept()) {
                    nextLoop = (nextLoop + 1) % loops.size();
                    serve(channel, loops.get(nextLoop));
                    if (loops.stream()
                                    .mapToInt(loop -> loop.selector.keys().size())
                                    .sum()
                            >= maxSockets) {
                        throw new IOException(
                                "it has " + maxSockets + " connections, and its limit on open files allows no more");
                    }
                }
            } catch (IOException failure) {
                LOG.warn("The broker cannot take a connection, and pauses: {}", failure.getMessage());
                key.interestOps(0);
            }
        }

        @Override
        public void tick() {
            key.interestOps(SelectionKey.OP_ACCEPT);
        }

        @Override
        public void close() {
            try {
                listener.close();
            } catch (IOException failure) {
                LOG.warn("The broker's port did not close cleanly", failure);
            }
        }
    }

    private void serve(SocketChannel channel, SelectorLoop loop) throws IOException {
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            SSLEngine engine = tls == null ? null : tls.createSSLEngine();
            if (engine != null) {
                engine.setUseClientMode(false);
            }
            SelectionKey key = channel.register(loop.selector, 0);
            PacketSocket socket = new PacketSocket(key, engine);
            key.attach(new SelectorTransport(this, socket, "tcp:/" + channel.getRemoteAddress()));
            socket.setReading(true);
        } catch (IOException | ClosedSelectorException gone) {
            LOG.debug("A connection ended as it began", gone);
            channel.close();
        }
    }

    void handToBroker(SelectorTransport transport) {
        loggingIn.add(transport);
    }

    /** The broker takes threads for each login, so thousands that come at once are given to it in turn. */
    @Override
    protected void doStart() {
        logins.execute(() -> {
            try {
                while (true) {
                    SelectorTransport next = loggingIn.take();
                    getAcceptListener().onAccept(next);
                    next.awaitLogin(LOGIN_TURN);
                }
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            }
        });
    }

    @Override
    protected void doStop(ServiceStopper stopper) throws InterruptedException {
        for (SelectorLoop loop : loops) {
            loop.close();
        }
        handshakes.shutdownNow();
        logins.shutdownNow();
    }

    @Override
    public InetSocketAddress getSocketAddress() {
        return address;
    }

    @Override
    public boolean isSslServer() {
        return tls != null;
    }

    @Override
    public void setBrokerInfo(BrokerInfo unused) {}

    @Override
    public long getMaxConnectionExceededCount() {
        return 0;
    }

    @Override
    public void resetStatistics() {}
}
