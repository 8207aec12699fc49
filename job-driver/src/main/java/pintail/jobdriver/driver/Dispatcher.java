package pintail.jobdriver.driver;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import pintail.protocol.items.Item;
import pintail.protocol.items.Lease;

/** Decides which process gets which item. */
final class Dispatcher {
    private static final int SERIAL_BITS = 40;

    private final ItemQueue queue;
    private long nextLease;

    Dispatcher(ItemQueue queue, int driver) {
        this.queue = queue;
        nextLease = (long) driver << SERIAL_BITS;
    }

    /** Every lease so far, of this driver or an earlier one, has a lower id. */
    long nextLease() {
        return nextLease;
    }

    void dispatch(Collection<JobProcessConnection> workers) throws IOException {
        grantSuspects(workers);
        // A suspect needs an empty process, so one is left to run dry for each that still waits.
        List<JobProcessConnection> open = workers.stream()
                .filter(JobProcessConnection::takesItems)
                .skip(queue.suspects())
                .toList();
        // An item at a time to each, so that the last ones of a job are spread out.
        List<JobProcessConnection> wanting = new ArrayList<>(open);
        while (!wanting.isEmpty()) {
            wanting.removeIf(worker -> !worker.hasCapacity());
            for (JobProcessConnection worker : wanting) {
                Item item = queue.poll();
                if (item == null) {
                    grantSuspects(workers);
                    return;
                }
                worker.grant(new Lease(nextLease++, item));
            }
        }
    }

    private void grantSuspects(Collection<JobProcessConnection> workers) {
        for (JobProcessConnection worker : workers) {
            Item suspect = worker.takesItems() && worker.held().isEmpty() ? queue.pollSuspect() : null;
            if (suspect != null) {
                worker.grant(new Lease(nextLease++, suspect));
            }
        }
    }
}
