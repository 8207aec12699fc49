package pintail.transport;

import java.util.List;

/** Lists a broker's queues, and the inboxes of its runners. */
public interface QueueAdmin {
    record QueueStatus(String name, long messages, int consumers) {}

    List<QueueStatus> queues();
}
