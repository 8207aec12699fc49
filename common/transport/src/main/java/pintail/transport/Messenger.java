package pintail.transport;

import java.util.function.Consumer;

/** Sends and receives messages. Any of them may be lost or repeated, so senders repeat what matters. */
public interface Messenger {
    /** {@code sender} is vouched for by the broker. {@code epoch} is the head's, and 0 from anyone else. */
    record Received<T>(Identity sender, long epoch, T message) {}

    /** Drops the message if the broker is away. */
    void send(QueueAddress to, Object message);

    /** Calls {@code listener} in the order of arrival. A {@link BrokerLink} has a thread for each address. */
    <T> void listen(QueueAddress at, Class<T> type, Consumer<Received<T>> listener);

    boolean connected();
}
