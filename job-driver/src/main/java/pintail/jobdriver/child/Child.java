package pintail.jobdriver.child;

import java.io.IOException;

/** A command that has been started, for one thread. Its pipes are read without waiting. */
public interface Child extends AutoCloseable {
    /** Returns whether it has exited. It may return early, when there is something to read. */
    boolean awaitExit(long micros) throws IOException, InterruptedException;

    /** Returns how many bytes it has put in the buffer, which is 0 if none are there yet. */
    int readStdout(byte[] buffer) throws IOException;

    int readStderr(byte[] buffer) throws IOException;

    /** Once it has exited. A signal counts as 128 and its number. */
    int exitCode();

    /** Kills it with all its descendants, and waits at most this long for its end. */
    void kill(long micros) throws IOException, InterruptedException;

    @Override
    default void close() {}
}
