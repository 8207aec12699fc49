package pintail.benchmarks;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.KeepAliveInfo;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.Response;
import org.apache.activemq.command.SessionInfo;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.apache.activemq.util.ByteSequence;
import org.jspecify.annotations.Nullable;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Json;
import pintail.transport.QueueAddress;

/**
 * A connection to the broker that reconnects by itself. It sends the same OpenWire commands as {@link
 * pintail.transport.BrokerLink}, but has no thread of its own: ActiveMQ's client takes several for each connection.
 */
final class SimulatedConnection {
    /** Longer than an agent's, whose attempts take none of the head's CPU. */
    private static final Duration RECONNECT_PAUSE = Duration.ofSeconds(3);

    private static final int PREFETCH = 1000;
    private static final int FIRST_BUFFER = 4096;

    private final EventLoop loop;
    private final BrokerAccess access;
    private final QueueAddress inbox;
    private final Listener listener;
    private final Deque<ByteBuffer> unsent = new ArrayDeque<>();
    private ByteBuffer received = ByteBuffer.allocate(FIRST_BUFFER);
    private @Nullable Link link;
    private boolean closed;

    interface Listener {
        void connected();

        void take(long epoch, ByteSequence json);
    }

    private static final class Link {
        final OpenWireFormat format = (OpenWireFormat) new OpenWireFormatFactory().createWireFormat();
        final ConnectionInfo connection = new ConnectionInfo(new ConnectionId("ID:" + UUID.randomUUID()));
        final SessionInfo session = new SessionInfo(connection, 1);
        final ProducerInfo producer = new ProducerInfo(session, 1);
        final SelectionKey key;
        final SocketChannel channel;
        boolean admitted;
        int commands;

        Link(SelectionKey key, SocketChannel channel) {
            this.key = key;
            this.channel = channel;
        }
    }

    SimulatedConnection(EventLoop loop, BrokerAccess access, QueueAddress inbox, Listener listener) {
        this.loop = loop;
        this.access = access;
        this.inbox = inbox;
        this.listener = listener;
    }

    @SuppressWarnings("AddressSelection")
    void connect() {
        if (closed) {
            return;
        }
        try {
            URI broker = URI.create(access.url());
            SocketChannel channel = SocketChannel.open();
            channel.configureBlocking(false);
            channel.socket().setTcpNoDelay(true);
            link = new Link(channel.register(loop.selector, SelectionKey.OP_CONNECT, this), channel);
            if (channel.connect(new InetSocketAddress(broker.getHost(), broker.getPort()))) {
                write(link, link.format.getPreferedWireFormatInfo());
            }
        } catch (IOException refused) {
            reconnect();
        }
    }

    void ready(SelectionKey key) {
        Link current = link;
        try {
            if (current == null || !key.isValid()) {
                return;
            }
            if (key.isConnectable() && current.channel.finishConnect()) {
                write(current, current.format.getPreferedWireFormatInfo());
            } else if (key.isReadable()) {
                read(current);
            } else {
                flush(current);
            }
        } catch (IOException lost) {
            if (current == link) {
                reconnect();
            }
        }
    }

    private void read(Link current) throws IOException {
        if (current.channel.read(received) < 0) {
            throw new EOFException();
        }
        received.flip();
        while (received.remaining() >= Integer.BYTES
                && received.remaining() >= Integer.BYTES + received.getInt(received.position())) {
            byte[] frame = new byte[Integer.BYTES + received.getInt(received.position())];
            received.get(frame);
            take(current, current.format.unmarshal(new ByteSequence(frame)));
            if (current != link) {
                return;
            }
        }
        received.compact();
        if (!received.hasRemaining()) {
            received = ByteBuffer.allocate(4 * received.capacity()).put(received.flip());
        }
    }

    private void take(Link current, Object command) throws IOException {
        if (command instanceof WireFormatInfo theirs) {
            current.format.renegotiateWireFormat(theirs);
            current.connection.setClientId(current.connection.getConnectionId().getValue());
            current.connection.setUserName("token");
            current.connection.setPassword(access.credential().value());
            current.connection.setResponseRequired(true);
            write(current, current.connection);
        } else if (command instanceof ExceptionResponse refusal) {
            throw new IOException(refusal.getException());
        } else if (command instanceof Response) {
            ConsumerInfo consumer = new ConsumerInfo(current.session, 1);
            consumer.setDestination(new ActiveMQQueue(inbox.queue()));
            consumer.setPrefetchSize(PREFETCH);
            consumer.setDispatchAsync(true);
            for (Command next : List.of(current.session, current.producer, consumer)) {
                write(current, next);
            }
            current.admitted = true;
            listener.connected();
        } else if (command instanceof KeepAliveInfo) {
            write(current, new KeepAliveInfo());
        } else if (command instanceof MessageDispatch dispatch) {
            write(current, new MessageAck(dispatch, MessageAck.STANDARD_ACK_TYPE, 1));
            listener.take(
                    (Long) dispatch.getMessage().getProperty("epoch"),
                    dispatch.getMessage().getContent());
        }
    }

    /** Drops the message while the broker is away, as an agent's link does. */
    void send(QueueAddress to, Object message) {
        Link current = link;
        if (current == null || !current.admitted) {
            return;
        }
        try {
            ActiveMQBytesMessage envelope = new ActiveMQBytesMessage();
            envelope.setProperty("cluster", access.cluster().toString());
            envelope.setProperty("epoch", 0L);
            envelope.setProperty("format", 1);
            envelope.setContent(new ByteSequence(Json.MAPPER.writeValueAsBytes(message)));
            envelope.setDestination(new ActiveMQQueue(to.queue()));
            envelope.setProducerId(current.producer.getProducerId());
            envelope.setMessageId(new MessageId(current.producer.getProducerId(), current.commands));
            envelope.setTimestamp(System.currentTimeMillis());
            envelope.setExpiration(
                    envelope.getTimestamp() + Duration.ofMinutes(1).toMillis());
            write(current, envelope);
        } catch (IOException lost) {
            reconnect();
        }
    }

    private void write(Link current, Command command) throws IOException {
        command.setCommandId(++current.commands);
        ByteSequence frame = current.format.marshal(command);
        unsent.add(ByteBuffer.wrap(Arrays.copyOfRange(frame.data, frame.offset, frame.offset + frame.length)));
        flush(current);
    }

    private void flush(Link current) throws IOException {
        current.channel.write(unsent.toArray(ByteBuffer[]::new));
        unsent.removeIf(frame -> !frame.hasRemaining());
        current.key.interestOps(SelectionKey.OP_READ | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE));
    }

    private void reconnect() {
        disconnect();
        loop.after(RECONNECT_PAUSE, this::connect);
    }

    void close() {
        closed = true;
        disconnect();
    }

    private void disconnect() {
        try {
            if (link != null) {
                link.channel.close();
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
        link = null;
        unsent.clear();
        received = ByteBuffer.allocate(FIRST_BUFFER);
    }

    static <T> T parse(ByteSequence json, Class<T> type) {
        return Json.MAPPER.readValue(json.data, json.offset, json.length, type);
    }
}
