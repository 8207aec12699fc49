package pintail.head;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import pintail.protocol.text.Refusal;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/**
 * Stops a head from sending messages and issuing tokens once its leader lease has run out, since what it knows may be
 * out of date. {@code leaseCheck} gives a refusal from then on.
 */
record LeaseFence(Supplier<Optional<Refusal>> leaseCheck) {
    static final LeaseFence NONE = new LeaseFence(Optional::empty);

    void check() {
        leaseCheck.get().ifPresent(refusal -> {
            throw refusal;
        });
    }

    /** To a fenced head the broker seems disconnected, so that it declares no node lost in the meantime. */
    Messenger wrap(Messenger broker) {
        return new Messenger() {
            @Override
            public void send(QueueAddress to, Object message) {
                if (leaseCheck.get().isEmpty()) {
                    broker.send(to, message);
                }
            }

            @Override
            public <T> void listen(QueueAddress at, Class<T> type, Consumer<Received<T>> listener) {
                broker.listen(at, type, listener);
            }

            @Override
            public boolean connected() {
                return broker.connected() && leaseCheck.get().isEmpty();
            }
        };
    }
}
