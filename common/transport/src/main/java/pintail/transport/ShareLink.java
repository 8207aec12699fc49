package pintail.transport;

/** One share's use of its runner's connection to the broker. */
public interface ShareLink extends Messenger, AutoCloseable {
    /** Runs {@code action} each time that messages may have been lost, and a repeat would now arrive. */
    void onReconnect(Runnable action);

    /** Nothing is sent or delivered afterwards. */
    @Override
    void close();
}
