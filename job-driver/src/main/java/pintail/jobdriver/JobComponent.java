package pintail.jobdriver;

import pintail.transport.BrokerLink;

/** What {@link ProcessMainLoop} runs: a driver or a job process. */
interface JobComponent {
    /** Returns when it has ended. */
    void run(BrokerLink link) throws InterruptedException;

    /** From another thread: makes {@link #run} shut down. */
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
