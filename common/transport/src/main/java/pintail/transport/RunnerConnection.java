package pintail.transport;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.UUID;
import org.apache.activemq.broker.SslContext;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ConnectionError;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.command.ShutdownInfo;
import org.apache.activemq.transport.DefaultTransportListener;
import org.apache.activemq.transport.Transport;
import org.apache.activemq.transport.TransportFactory;
import org.apache.activemq.util.ServiceSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Secret;
import pintail.protocol.WorkId;
import pintail.protocol.text.Texts;

/**
 * A runner's connection to the broker, which carries {@link Frame}s and reconnects by itself. It uses ActiveMQ's
 * transport without JMS, since it has no session or consumer to restore, and each login may need another token.
 */
final class RunnerConnection {
    private static final Logger LOG = LoggerFactory.getLogger(RunnerConnection.class);
    private static final int LOGIN_TIMEOUT_MILLIS = 30_000;
    private static final long MIN_PAUSE_MILLIS = 50;
    private static final long MAX_PAUSE_MILLIS = 500;

    private final BrokerAccess access;
    private final FairQueue<Frame> unsent;
    private volatile Secret token;
    private volatile boolean connected;

    /** Frames wait for the first attempt to connect, and are dropped between any failure and the next success. */
    private boolean dropping;

    private boolean closed;
    private @Nullable SslContext tls;

    interface Listener {
        /** The broker is back and knows nothing of this runner. The listener is to call {@link #resume}. */
        void resumed();

        void received(Frame frame);
    }

    RunnerConnection(BrokerAccess access, MemoryBudget budget) {
        this.access = access;
        token = access.credential();
        unsent = new FairQueue<>(budget);
    }

    /** The newest token is the most likely to be signed with the broker's present key. */
    void loginWith(Secret newest) {
        token = newest;
    }

    /** Drops the frame if its job has too much waiting. */
    synchronized void offer(WorkId job, Frame frame) {
        if (!dropping) {
            unsent.offer(job, frame, frame.weight());
            notifyAll();
        }
    }

    synchronized void add(WorkId job, Frame frame) {
        if (!dropping) {
            unsent.add(job, frame);
            notifyAll();
        }
    }

    synchronized void resume() {
        dropping = false;
    }

    boolean connected() {
        return connected;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    /** Connects and sends, until it is closed. */
    void run(Listener listener) {
        List<String> urls = Texts.commaSeparated(access.url());
        long pause = MIN_PAUSE_MILLIS;
        String lastError = "";
        try {
            for (int attempt = 0; ; attempt = (attempt + 1) % urls.size()) {
                try {
                    new Attempt(listener).serve(urls.get(attempt));
                    return;
                } catch (IOException failure) {
                    String error = String.valueOf(failure.getMessage());
                    if (connected || !error.equals(lastError)) {
                        LOG.info("Not connected to the broker at {}: {}", access.url(), error);
                    }
                    lastError = error;
                    pause = connected ? MIN_PAUSE_MILLIS : Math.min(MAX_PAUSE_MILLIS, 2 * pause);
                }
                if (!dropAndPause(pause)) {
                    return;
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether to try again. */
    @SuppressWarnings("WaitNotInLoop") // An early attempt does no harm.
    private synchronized boolean dropAndPause(long millis) throws InterruptedException {
        connected = false;
        dropping = true;
        unsent.clear();
        if (!closed) {
            wait(millis);
        }
        return !closed;
    }

    private synchronized boolean isDropping() {
        return dropping;
    }

    private Transport open(String url) throws IOException {
        try {
            if (tls == null && url.startsWith("ssl:")) {
                tls = new SslContext(null, access.trust().managers(), null);
            }
            SslContext.setCurrentSslContext(tls);
            return TransportFactory.connect(URI.create(url));
        } catch (Exception failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    /** One socket, from its login to its failure. */
    private final class Attempt extends DefaultTransportListener {
        private final Listener listener;
        private final ConnectionId id = new ConnectionId("ID:" + UUID.randomUUID());
        private @Nullable IOException failure;

        Attempt(Listener listener) {
            this.listener = listener;
        }

        /** Returns once it is closed and all is sent. */
        void serve(String url) throws IOException, InterruptedException {
            Transport transport = open(url);
            try {
                logIn(transport);
                connected = true;
                if (isDropping()) {
                    listener.resumed();
                }
                ProducerId producer = new ProducerId(new SessionId(id, 1), 1);
                long sequence = 0;
                for (List<Frame> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
                    ActiveMQBytesMessage message = Frame.pack(batch);
                    message.setProducerId(producer);
                    message.setMessageId(new MessageId(producer, ++sequence));
                    transport.oneway(message);
                }
                transport.oneway(new ShutdownInfo());
            } finally {
                ServiceSupport.dispose(transport);
            }
        }

        private void logIn(Transport transport) throws IOException {
            ConnectionInfo login = new ConnectionInfo(id);
            login.setClientId(id.getValue());
            login.setUserName(Frame.LOGIN_PREFIX + access.cluster());
            login.setPassword(token.value());
            transport.setTransportListener(this);
            try {
                transport.start();
            } catch (Exception unreachable) {
                throw new IOException(unreachable.getMessage(), unreachable);
            }
            if (transport.request(login, LOGIN_TIMEOUT_MILLIS) instanceof ExceptionResponse refusal) {
                throw new IOException(refusal.getException().getMessage(), refusal.getException());
            }
        }

        private List<Frame> nextBatch() throws IOException, InterruptedException {
            synchronized (RunnerConnection.this) {
                while (unsent.size() == 0 && !closed && failure == null) {
                    RunnerConnection.this.wait();
                }
                if (failure != null) {
                    throw failure;
                }
                return unsent.take(Frame.BATCH_BYTES);
            }
        }

        @Override
        public void onCommand(Object command) {
            try {
                if (command instanceof MessageDispatch dispatch) {
                    Frame.unpack(dispatch.getMessage().getContent()).forEach(listener::received);
                } else if (command instanceof ConnectionError error) {
                    onException(new IOException(error.getException()));
                }
            } catch (IOException malformed) {
                onException(malformed);
            }
        }

        @Override
        public void onException(IOException cause) {
            synchronized (RunnerConnection.this) {
                failure = requireNonNullElse(failure, cause);
                RunnerConnection.this.notifyAll();
            }
        }
    }
}
