package pintail.jobdriver.child;

import java.io.IOException;
import java.util.Set;

/** A command that has been started, for one thread. Its pipes are read without waiting. */
public interface ChildProcess extends AutoCloseable {
    /**
     * Waits for its exit, or after that for the end of its output, and returns whether it has exited. It may return
     * early.
     */
    boolean awaitExit(long micros) throws IOException, InterruptedException;

    /** Returns how many bytes it has put in the buffer, which is 0 if none are there yet. */
    int readStdout(byte[] buffer) throws IOException;

    int readStderr(byte[] buffer) throws IOException;

    /** Whether both pipes have been read to their end. Background processes can keep them open after the exit. */
    boolean outputEnded() throws IOException;

    /** Those of its pipes that have not ended, as /proc names them. */
    Set<String> openPipes();

    /**
     * False if it is known to have left no process behind. Each command leads a process group, so that is cheap to
     * tell.
     */
    boolean mayHaveLeftProcesses();

    long pid();

    /** Once it has exited. A signal counts as 128 and its number. */
    int exitCode();

    @Override
    void close();
}
