package pintail.transport;

import java.io.IOException;
import java.util.List;

/** Lists and removes a broker's queues. */
public interface QueueAdmin {
    record QueueStatus(String name, long messages, int consumers) {}

    List<QueueStatus> queues();

    void remove(QueueAddress queue) throws IOException;
}
