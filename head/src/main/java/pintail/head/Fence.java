package pintail.head;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import pintail.protocol.text.Refusal;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/** Silences a head whose lease has run out, since what it knows may be out of date. */
record Fence(Supplier<Optional<Refusal>> lapse) {
    static final Fence NONE = new Fence(Optional::empty);

    void check() {
        lapse.get().ifPresent(refusal -> {
            throw refusal;
        });
    }

    /** To a silenced head the broker seems away, so it gives up no node in the meantime. */
    Messenger around(Messenger broker) {
        return new Messenger() {
            @Override
            public void send(QueueAddress to, Object message) {
                if (lapse.get().isEmpty()) {
                    broker.send(to, message);
                }
            }

            @Override
            public <T> void listen(QueueAddress at, Class<T> type, Consumer<Received<T>> listener) {
                broker.listen(at, type, listener);
            }

            @Override
            public boolean connected() {
                return broker.connected() && lapse.get().isEmpty();
            }
        };
    }
}
