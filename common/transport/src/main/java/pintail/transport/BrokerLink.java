package pintail.transport;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSslConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.transport.DefaultTransportListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Json;
import pintail.protocol.Trust;
import pintail.protocol.node.CarriesBytes;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import tools.jackson.core.JacksonException;

/**
 * A head's or an agent's connection to the broker, which reconnects by itself. It drops messages of another cluster,
 * of a later format, or from a head older than one it has heard from.
 */
public final class BrokerLink implements Messenger, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerLink.class);
    /** The broker's error message for a credential that was once valid. */
    public static final String REVOKED = "the credential has been revoked";

    public static final String FOREIGN = "the credential is not one of this cluster's";

    /** Present if a message has bytes behind its JSON. */
    private static final String JSON_LENGTH = "json_length";

    private static final String FAILOVER = "failover:(%s)?timeout=1000&initialReconnectDelay=50&maxReconnectDelay=500"
            + "&warnAfterReconnectAttempts=0&updateURIsSupported=false";

    private final String cluster;
    private final long epoch;
    private final ActiveMQConnection connection;
    private final Session sending;
    private final MessageProducer producer;
    private final AtomicLong newestEpoch = new AtomicLong();
    private volatile boolean connected = true;
    private volatile Runnable onReconnect = () -> {};

    /** Waits until the broker answers. */
    public static BrokerLink open(BrokerAccess access) throws IOException {
        return open(access, 0);
    }

    /** Waits until the broker answers. The head's messages carry its {@code epoch}. */
    public static BrokerLink open(BrokerAccess access, long epoch) throws IOException {
        return open(access, epoch, FAILOVER.formatted(access.url()));
    }

    /** For a head and its own broker, between which nothing need be marshalled or can be lost. */
    public static BrokerLink within(String brokerName, BrokerAccess access, long epoch) throws IOException {
        return open(
                access,
                epoch,
                "vm://" + brokerName + "?create=false&async=false&jms.optimizeAcknowledge=true&jms.dispatchAsync=false"
                        + "&jms.optimizedAckScheduledAckInterval=2000");
    }

    /**
     * Fails at once if the broker cannot be reached, is not the one that is trusted, or refuses the credential. The
     * failover transport would hide the cause.
     */
    public static void probe(BrokerAccess access) throws IOException {
        IOException failure = new IOException("no broker is named");
        for (String url : Texts.commaSeparated(access.url())) {
            try {
                if (url.startsWith("ssl:")) {
                    Handshake.tryWith(URI.create(url), access.trust());
                }
                open(access, 0, url).close();
                return;
            } catch (IOException next) {
                failure = failure.getCause() instanceof JMSSecurityException ? failure : next;
            }
        }
        throw failure;
    }

    private static BrokerLink open(BrokerAccess access, long epoch, String url) throws IOException {
        ActiveMQConnectionFactory factory =
                url.contains("ssl:") ? trusting(url, access.trust()) : new ActiveMQConnectionFactory(url);
        factory.setWatchTopicAdvisories(false);
        factory.setCopyMessageOnSend(false);
        factory.setCheckForDuplicates(false);
        // Expiry is on the broker's clock, and a reader whose own is a minute ahead would drop every message.
        factory.setConsumerExpiryCheckEnabled(false);
        factory.setCloseTimeout(1000);
        factory.setTrustedPackages(List.of());
        try {
            var connection = (ActiveMQConnection)
                    factory.createConnection("token", access.credential().value());
            try {
                return new BrokerLink(connection, access.cluster(), epoch);
            } catch (JMSException refused) {
                connection.close();
                throw refused;
            }
        } catch (JMSException refused) {
            throw new IOException("the broker at " + access.url() + " refused: " + refused.getMessage(), refused);
        }
    }

    private static ActiveMQConnectionFactory trusting(String url, Trust trust) {
        ActiveMQSslConnectionFactory factory = new ActiveMQSslConnectionFactory(url);
        factory.setKeyAndTrustManagers(null, trust.managers(), null);
        return factory;
    }

    private BrokerLink(ActiveMQConnection connection, UUID cluster, long epoch) throws JMSException {
        this.cluster = cluster.toString();
        this.epoch = epoch;
        this.connection = connection;
        connection.start();
        sending = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
        producer = sending.createProducer(null);
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        producer.setTimeToLive(Envelopes.TIME_TO_LIVE.toMillis());
        connection.addTransportListener(new DefaultTransportListener() {
            @Override
            public void transportInterupted() {
                connected = false;
            }

            @Override
            public void transportResumed() {
                connected = true;
                // The transport holds its reconnect lock here, which a send would need.
                var unused = CompletableFuture.runAsync(onReconnect, task -> Threads.start("reconnected", task));
            }
        });
    }

    /** Runs {@code action} each time the broker is back, with all that was queued in it perhaps lost. */
    public void onReconnect(Runnable action) {
        onReconnect = action;
    }

    @Override
    public boolean connected() {
        return connected;
    }

    @Override
    public void send(QueueAddress to, Object message) {
        if (!connected) {
            return;
        }
        byte[] json = Json.MAPPER.writeValueAsBytes(message);
        LOG.trace("Sending {} of {} bytes to {}", message.getClass().getSimpleName(), json.length, to.queue());
        try {
            synchronized (sending) {
                BytesMessage envelope = sending.createBytesMessage();
                Envelopes.label(envelope, cluster, epoch);
                envelope.writeBytes(json);
                if (message instanceof CarriesBytes carrier && carrier.bytes().length > 0) {
                    envelope.setIntProperty(JSON_LENGTH, json.length);
                    envelope.writeBytes(carrier.bytes());
                }
                producer.send(new ActiveMQQueue(to.queue()), envelope);
            }
        } catch (JMSException lost) {
            if (connected) {
                LOG.warn("Dropped a message to {}: {}", to.queue(), lost.getMessage());
            }
        }
    }

    @Override
    public <T> void listen(QueueAddress at, Class<T> type, Consumer<Received<T>> listener) {
        try {
            connection
                    .createSession(false, Session.AUTO_ACKNOWLEDGE)
                    .createConsumer(new ActiveMQQueue(at.queue()))
                    .setMessageListener(envelope -> {
                        try {
                            unwrap(envelope, type).ifPresent(received -> {
                                if (at.isToHead()) {
                                    RequiredFields.check("the message", received.message());
                                }
                                listener.accept(received);
                            });
                        } catch (Refusal | JacksonException malformed) {
                            LOG.warn(
                                    "Dropped a malformed message from {}: {}",
                                    at.queue(),
                                    Texts.abridged(Texts.oneLine(String.valueOf(malformed.getMessage())), 300));
                        } catch (JMSException | RuntimeException failure) {
                            // Letting it escape would have the broker deliver the same message again.
                            LOG.warn("Dropped a message from {}", at.queue(), failure);
                        }
                    });
        } catch (JMSException refused) {
            throw new UncheckedIOException(
                    new IOException("cannot read " + at.queue() + ": " + refused.getMessage(), refused));
        }
    }

    private <T> Optional<Received<T>> unwrap(Message envelope, Class<T> type) throws JMSException {
        if (!(envelope instanceof BytesMessage bytes)
                || !cluster.equals(Envelopes.clusterOf(envelope))
                || Envelopes.isOfLaterFormat(envelope)) {
            LOG.warn("Dropped a message of another cluster or a later format");
            return Optional.empty();
        }
        Identity sender = Identity.parse(envelope.getStringProperty("JMSXUserID"));
        long sentIn = sender.equals(Identity.HEAD) ? Envelopes.epochOf(envelope) : 0;
        if (sender.equals(Identity.HEAD) && sentIn < newestEpoch.accumulateAndGet(sentIn, Math::max)) {
            return Optional.empty();
        }
        int length = Math.toIntExact(bytes.getBodyLength());
        byte[] json = new byte
                [bytes.propertyExists(JSON_LENGTH) ? Math.min(length, bytes.getIntProperty(JSON_LENGTH)) : length];
        bytes.readBytes(json);
        LOG.trace("Received {} of {} bytes from {}", type.getSimpleName(), json.length, sender);
        T message = Json.MAPPER.readValue(json, type);
        if (json.length < length && message instanceof CarriesBytes carrier) {
            byte[] carried = new byte[length - json.length];
            bytes.readBytes(carried);
            message = type.cast(carrier.withBytes(carried));
        }
        return Optional.of(new Received<>(sender, sentIn, message));
    }

    @Override
    public void close() {
        connected = false;
        try {
            connection.close();
        } catch (JMSException alreadyGone) {
            LOG.debug("The broker did not confirm the close", alreadyGone);
        }
    }
}
