package pintail.jobdriver.process;

/** Takes leases from a {@link LeaseQueue} and runs them, one item or one batch at a time. */
public interface Pipeline {
    /** Returns once the queue has no more to give, with no program left running. */
    void run() throws InterruptedException;
}
