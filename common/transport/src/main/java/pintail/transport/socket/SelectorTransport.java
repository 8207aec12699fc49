package pintail.transport.socket;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.SelectionKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.command.ConnectionControl;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.KeepAliveInfo;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.apache.activemq.transport.TransportSupport;
import org.apache.activemq.util.ByteSequence;
import org.apache.activemq.util.ServiceStopper;
import org.apache.activemq.wireformat.WireFormat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The broker's end of one connection. Its commands run on its {@link SelectorLoop}'s thread, so none may block. A TLS
 * handshake is slow and a login may wait, so for those it stops reading and goes on in another thread.
 */
final class SelectorTransport extends TransportSupport implements SelectorLoop.Handler, LoginListener {
    private static final Logger LOG = LoggerFactory.getLogger(SelectorTransport.class);

    /** ActiveMQ's client gives up after 30 seconds of silence, and is itself never silent for more than 20. */
    private static final long KEEP_ALIVE_TICKS = Duration.ofSeconds(15).dividedBy(SelectorLoop.TICK);

    private static final long TIMEOUT_TICKS = Duration.ofSeconds(45).dividedBy(SelectorLoop.TICK);

    /** Answers do not wait for their reader, so one that asks and never reads is cut off. */
    private static final int MAX_UNSENT_PACKETS = 1000;

    private final SelectorServer server;
    private final PacketSocket socket;
    private final String remoteAddress;
    private final OpenWireFormat format = newFormat();
    private final Deque<ByteSequence> received = new ArrayDeque<>(2);
    private final AtomicInteger ticksSinceRead = new AtomicInteger();
    private final AtomicInteger ticksSinceWrite = new AtomicInteger();
    private final AtomicInteger ticksWithoutLogin = new AtomicInteger();
    private final CountDownLatch loggedIn = new CountDownLatch(1);
    private volatile boolean negotiated;
    private volatile boolean paused;
    private volatile boolean accepted;
    private volatile @Nullable ConnectionInfo login;

    private interface Step {
        void run() throws IOException;
    }

    SelectorTransport(SelectorServer server, PacketSocket socket, String remoteAddress) {
        this.server = server;
        this.socket = socket;
        this.remoteAddress = remoteAddress;
        socket.allowLargePackets(false);
    }

    private static OpenWireFormat newFormat() {
        OpenWireFormatFactory factory = new OpenWireFormatFactory();
        factory.setMaxFrameSize(PacketSocket.MAX_PACKET_BYTES);
        // A client could negotiate a cache so small that ActiveMQ evicts from it for ever.
        factory.setCacheEnabled(false);
        return (OpenWireFormat) factory.createWireFormat();
    }

    @Override
    public void ready(SelectionKey key) {
        guarded(() -> {
            if (key.isWritable()) {
                socket.flush();
            }
            if (!key.isReadable() || paused) {
                return;
            }
            ticksSinceRead.set(0);
            if (socket.awaitsHello()) {
                setPaused(true);
                server.handshakes.execute(() -> resumeAfter(() -> received.addAll(socket.read())));
            } else {
                received.addAll(socket.read());
                var unused = takeReceived();
            }
        });
    }

    /** Returns false if it has paused for a login. */
    private boolean takeReceived() throws IOException {
        while (!received.isEmpty()) {
            Object command = format.unmarshal(received.remove());
            if (!negotiated) {
                negotiate(command);
            } else if (command instanceof ConnectionInfo info && login == null) {
                info.setTransportContext(this);
                login = info;
                setPaused(true);
                server.handToBroker(this);
                return false;
            } else if (command instanceof KeepAliveInfo || (command instanceof ConnectionControl && login == null)) {
                // A client that reconnects sends the latter before its login, which says the same.
                LOG.trace("{} is alive", remoteAddress);
            } else if (login == null || command instanceof ConnectionInfo) {
                throw new IOException("a client must log in first, and only once");
            } else {
                doConsume(command);
            }
        }
        return true;
    }

    private void negotiate(@Nullable Object first) throws IOException {
        if (!(first instanceof WireFormatInfo theirs) || !theirs.isValid() || theirs.getVersion() < 1) {
            throw new IOException("the client does not speak OpenWire");
        }
        oneway(format.getPreferedWireFormatInfo());
        format.renegotiateWireFormat(theirs);
        negotiated = true;
    }

    /** The broker calls this once it listens for commands. */
    @Override
    protected void doStart() {
        server.logins.execute(() -> {
            resumeAfter(() -> doConsume(login));
            loggedIn.countDown();
        });
    }

    @Override
    public void loginAccepted() {
        accepted = true;
        socket.allowLargePackets(true);
    }

    @Override
    public void loginRefused(SecurityException why) throws IOException {
        ConnectionInfo refused = login;
        if (refused != null && refused.isResponseRequired()) {
            ExceptionResponse response = new ExceptionResponse(why);
            response.setCorrelationId(refused.getCommandId());
            oneway(response);
        }
    }

    void awaitLogin(Duration longest) throws InterruptedException {
        var unused = loggedIn.await(longest.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void resumeAfter(Step step) {
        guarded(() -> {
            step.run();
            if (takeReceived()) {
                setPaused(false);
            }
        });
    }

    private void setPaused(boolean now) throws IOException {
        paused = now;
        socket.setReading(!now);
    }

    /** A message waits for its reader, on the thread that ActiveMQ has lent to this connection. */
    @Override
    public void oneway(Object command) throws IOException {
        // The packet is in the format's own buffer until the socket has copied it.
        synchronized (socket) {
            if (socket.unsentPackets() >= MAX_UNSENT_PACKETS) {
                throw new IOException("the client does not read");
            }
            socket.write(format.marshal(command));
        }
        ticksSinceWrite.set(0);
        if (command instanceof MessageDispatch && !SelectorLoop.isCurrentThread()) {
            try {
                socket.awaitSent();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    /** It counts ticks and not time, so that a pause of this process costs no connection. */
    @Override
    public void tick() {
        guarded(() -> {
            if (!paused && ticksSinceRead.incrementAndGet() > TIMEOUT_TICKS) {
                throw new IOException("the client is silent");
            }
            if (!paused && !accepted && ticksWithoutLogin.incrementAndGet() > server.loginTicks) {
                throw new IOException("the client has not logged in");
            }
            if (negotiated && ticksSinceWrite.incrementAndGet() > KEEP_ALIVE_TICKS) {
                oneway(new KeepAliveInfo());
            }
        });
    }

    private void guarded(Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | StackOverflowError failure) {
            LOG.debug("The connection from {} has ended: {}", remoteAddress, failure.toString());
            close();
            if (isStarted()) {
                onException(failure instanceof IOException cause ? cause : new IOException(failure));
            }
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            LOG.trace("The connection from {} did not close cleanly", remoteAddress, alreadyBroken);
        }
    }

    @Override
    protected void doStop(ServiceStopper stopper) {
        close();
    }

    @Override
    public String getRemoteAddress() {
        return remoteAddress;
    }

    @Override
    public WireFormat getWireFormat() {
        return format;
    }

    /** Only ActiveMQ's inactivity monitor asks, and {@link #tick} stands in for that. */
    @Override
    public int getReceiveCounter() {
        return 0;
    }

    /** Clients prove themselves with tokens. */
    @Override
    public X509Certificate[] getPeerCertificates() {
        return new X509Certificate[0];
    }

    @Override
    public void setPeerCertificates(X509Certificate[] certificates) {}
}
