package pintail.transport.broker;

import java.util.List;
import pintail.transport.Address;
import pintail.transport.Messenger;
import pintail.transport.QueueAdmin;

/** The queues of a broker in another process. A listing is as old as the one before it. */
public final class RemoteQueues implements QueueAdmin {
    private final Messenger head;
    private volatile List<QueueStatus> latest = List.of();

    public RemoteQueues(Messenger head) {
        this.head = head;
        head.listen(Address.BROKER_REPLIES, QueueStatus[].class, census -> latest = List.of(census.message()));
    }

    @Override
    public List<QueueStatus> queues() {
        head.send(Address.BROKER, new ToBroker.Census());
        return latest;
    }

    @Override
    public void remove(Address queue) {
        head.send(Address.BROKER, new ToBroker.Remove(queue.queue()));
    }
}
