package pintail.benchmarks;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLEngine;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.KeepAliveInfo;
import org.apache.activemq.command.Message;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Json;
import pintail.transport.Envelopes;
import pintail.transport.QueueAddress;
import pintail.transport.socket.PacketSocket;

/**
 * A TLS connection to the broker that reconnects by itself. It sends the same OpenWire commands as an agent or a runner,
 * but has no thread of its own: ActiveMQ's client takes several for each connection.
 */
final class SimulatedConnection {
    private static final Logger LOG = LoggerFactory.getLogger(SimulatedConnection.class);

    /** Longer than an agent's, whose attempts take none of the head's CPU. */
    private static final Duration RECONNECT_PAUSE = Duration.ofSeconds(3);

    private static final int PREFETCH = 1000;

    private final Fleet fleet;
    private final BrokerAccess access;
    private final String login;
    private final @Nullable QueueAddress queue;
    private final Listener listener;
    private @Nullable Link link;

    interface Listener {
        void connected();

        void take(Message message) throws IOException;
    }

    private static final class Link {
        final OpenWireFormat format = (OpenWireFormat) new OpenWireFormatFactory().createWireFormat();
        final ConnectionInfo connection = new ConnectionInfo(new ConnectionId("ID:" + UUID.randomUUID()));
        final SessionInfo session = new SessionInfo(connection, 1);
        final ProducerInfo producer = new ProducerInfo(session, 1);
        final PacketSocket socket;
        boolean admitted;
        int commands;

        Link(PacketSocket socket) {
            this.socket = socket;
        }

        void write(Command command) throws IOException {
            command.setCommandId(++commands);
            socket.write(format.marshal(command));
        }
    }

    /** An agent reads a {@code queue}, and a runner has none. */
    SimulatedConnection(
            Fleet fleet, BrokerAccess access, String login, @Nullable QueueAddress queue, Listener listener) {
        this.fleet = fleet;
        this.access = access;
        this.login = login;
        this.queue = queue;
        this.listener = listener;
    }

    /** It names no peer to its engine, so that no session is resumed: each node would have a first handshake of its own. */
    @SuppressWarnings("AddressSelection")
    void connect() {
        try {
            URI broker = URI.create(access.url());
            SSLEngine tls = fleet.tls(access.trust()).createSSLEngine();
            tls.setUseClientMode(true);
            SocketChannel channel = SocketChannel.open();
            channel.configureBlocking(false);
            channel.socket().setTcpNoDelay(true);
            link = new Link(
                    new PacketSocket(channel.register(fleet.loop.selector, SelectionKey.OP_CONNECT, this), tls));
            channel.connect(new InetSocketAddress(broker.getHost(), broker.getPort()));
            link.write(link.format.getPreferedWireFormatInfo());
        } catch (IOException refused) {
            reconnect();
        }
    }

    void ready(SelectionKey key) {
        Link current = link;
        try {
            if (current != null && key.isReadable() && !key.isConnectable()) {
                for (ByteSequence packet : current.socket.read()) {
                    take(current, current.format.unmarshal(packet));
                }
            } else if (current != null) {
                current.socket.flush();
            }
        } catch (IOException lost) {
            if (current == link) {
                reconnect();
            }
        }
    }

    private void take(Link current, Object command) throws IOException {
        if (command instanceof WireFormatInfo theirs) {
            current.format.renegotiateWireFormat(theirs);
            current.connection.setClientId(current.connection.getConnectionId().getValue());
            current.connection.setUserName(login);
            current.connection.setPassword(access.credential().value());
            current.connection.setResponseRequired(true);
            current.write(current.connection);
        } else if (command instanceof ExceptionResponse refusal) {
            throw new IOException(refusal.getException());
        } else if (command instanceof Response) {
            if (queue != null) {
                subscribe(current, queue);
            }
            current.admitted = true;
            listener.connected();
        } else if (command instanceof KeepAliveInfo) {
            current.write(new KeepAliveInfo());
        } else if (command instanceof MessageDispatch dispatch) {
            if (queue != null) {
                current.write(new MessageAck(dispatch, MessageAck.STANDARD_ACK_TYPE, 1));
            }
            listener.take(dispatch.getMessage());
        }
    }

    private static void subscribe(Link current, QueueAddress queue) throws IOException {
        ConsumerInfo consumer = new ConsumerInfo(current.session, 1);
        consumer.setDestination(new ActiveMQQueue(queue.queue()));
        consumer.setPrefetchSize(PREFETCH);
        consumer.setDispatchAsync(true);
        for (Command next : List.of(current.session, current.producer, consumer)) {
            current.write(next);
        }
    }

    void send(QueueAddress to, Object message) {
        try {
            ActiveMQBytesMessage envelope = new ActiveMQBytesMessage();
            Envelopes.label(envelope, access.cluster().toString(), 0);
            envelope.writeBytes(Json.MAPPER.writeValueAsBytes(message));
            envelope.onSend();
            envelope.setDestination(new ActiveMQQueue(to.queue()));
            envelope.setTimestamp(System.currentTimeMillis());
            envelope.setExpiration(envelope.getTimestamp() + Envelopes.TIME_TO_LIVE.toMillis());
            send(envelope);
        } catch (JMSException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    /** Drops the message while the broker is away, as a real link does. */
    void send(Message message) {
        Link current = link;
        if (current == null || !current.admitted) {
            return;
        }
        try {
            message.setProducerId(current.producer.getProducerId());
            message.setMessageId(new MessageId(current.producer.getProducerId(), current.commands));
            current.write(message);
        } catch (IOException lost) {
            reconnect();
        }
    }

    private void reconnect() {
        if (link != null) {
            try {
                link.socket.close();
            } catch (IOException alreadyBroken) {
                LOG.trace("A connection did not close cleanly", alreadyBroken);
            }
        }
        link = null;
        fleet.loop.after(RECONNECT_PAUSE, this::connect);
    }

    static <T> T parse(ByteSequence json, Class<T> type) {
        return Json.MAPPER.readValue(json.data, json.offset, json.length, type);
    }
}
