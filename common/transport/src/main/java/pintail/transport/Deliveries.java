package pintail.transport;

import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.WorkId;

/** Calls the listeners of a runner's shares on one thread, on which the jobs take turns. */
final class Deliveries {
    private static final Logger LOG = LoggerFactory.getLogger(Deliveries.class);

    private final FairQueue<Runnable> waiting;
    private boolean closed;

    Deliveries(MemoryBudget budget) {
        waiting = new FairQueue<>(budget);
    }

    /** Drops the task if its job has too much waiting. */
    synchronized void offer(WorkId job, long bytes, Runnable task) {
        waiting.offer(job, task, bytes);
        notifyAll();
    }

    /** Returns once it is closed. */
    void run() {
        try {
            for (List<Runnable> turn = next(); !turn.isEmpty(); turn = next()) {
                turn.forEach(Deliveries::deliver);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void deliver(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException failure) {
            LOG.warn("Dropped a message that its reader could not take", failure);
        }
    }

    private synchronized List<Runnable> next() throws InterruptedException {
        while (waiting.size() == 0 && !closed) {
            wait();
        }
        return closed ? List.of() : waiting.take(1);
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
