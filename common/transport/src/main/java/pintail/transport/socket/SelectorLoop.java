package pintail.transport.socket;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A thread that serves many sockets, each for one read at a time, so that a busy one does not starve the others. */
final class SelectorLoop extends Thread {
    static final Duration TICK = Duration.ofSeconds(3);

    final Selector selector;

    private volatile boolean closed;

    /** The attachment of each key. */
    interface Handler {
        void ready(SelectionKey key);

        /** Called every {@link #TICK}. */
        void tick();

        void close();
    }

    SelectorLoop() throws IOException {
        super("broker-sockets");
        setDaemon(true);
        selector = Selector.open();
    }

    static boolean isCurrentThread() {
        return currentThread() instanceof SelectorLoop;
    }

    @Override
    public void run() {
        try (selector) {
            for (long nextTick = System.nanoTime(); !closed; ) {
                long pause = TimeUnit.NANOSECONDS.toMillis(nextTick - System.nanoTime());
                if (pause > 0) {
                    selector.select(key -> handlerOf(key).ifPresent(handler -> handler.ready(key)), pause);
                } else {
                    selector.keys().forEach(key -> handlerOf(key).ifPresent(Handler::tick));
                    nextTick = System.nanoTime() + TICK.toNanos();
                }
            }
            selector.keys().forEach(key -> handlerOf(key).ifPresent(Handler::close));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Optional<Handler> handlerOf(SelectionKey key) {
        return key.isValid() ? Optional.ofNullable((Handler) key.attachment()) : Optional.empty();
    }

    /** Closes its sockets, and waits until their ports are free. */
    void close() throws InterruptedException {
        closed = true;
        selector.wakeup();
        join();
    }
}
