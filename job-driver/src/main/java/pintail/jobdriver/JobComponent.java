package pintail.jobdriver;

import pintail.transport.BrokerLink;

/** A driver or a job process, as its JVM runs it. */
interface JobComponent {
    /** Returns when the part has ended. */
    void run(BrokerLink link) throws InterruptedException;

    /** From another thread: makes {@link #run} wind up. */
    void stop();

    /** As {@link #stop}, but what it has begun may finish. */
    default void drain() {
        stop();
    }

    /** Once {@link #run} has returned. */
    default int exitCode() {
        return 0;
    }
}
