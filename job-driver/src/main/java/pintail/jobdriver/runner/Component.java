package pintail.jobdriver.runner;

import java.io.Closeable;
import java.io.IOException;
import pintail.transport.ShareLink;

/** Pintail's part of one share: a driver, a job process or a sidecar. */
interface Component extends Closeable {
    /** Returns the share's exit code once it has ended. */
    int run(ShareLink link) throws InterruptedException;

    /** From another thread: makes {@link #run} shut down. It may wait for the user's files or processes. */
    void stop();

    /** As {@link #stop}, but what it has begun may finish. */
    default void drain() {
        stop();
    }

    /** Voids what is under way, since its programs are about to be signalled by others. It never waits. */
    default void abort() {}

    /** Releases its files, once all its threads have ended. */
    @Override
    default void close() throws IOException {}
}
