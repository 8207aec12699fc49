package pintail.transport;

/**
 * One share's use of its runner's connection to the broker. No method waits for the broker. The listeners and actions of
 * all a runner's shares are called on one thread, so they must never block. A message that comes before its listener is
 * dropped, and a message must not change once it is sent. A share that is revoked, or a driver that has a successor, is
 * closed.
 */
public interface ShareLink extends Messenger, AutoCloseable {
    /** Runs {@code action} each time that messages may have been lost, and a repeat would now arrive. */
    void onReconnect(Runnable action);

    /** Nothing is sent or delivered afterwards. */
    @Override
    void close();
}
