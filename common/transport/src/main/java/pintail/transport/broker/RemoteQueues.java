package pintail.transport.broker;

import java.util.List;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;

/** Lists the queues of a broker in another process. Each listing is the answer to the previous request. */
public final class RemoteQueues implements QueueAdmin {
    private final Messenger head;
    private volatile List<QueueStatus> latest = List.of();

    public RemoteQueues(Messenger head) {
        this.head = head;
        head.listen(QueueAddress.BROKER_REPLIES, QueueStatus[].class, listing -> latest = List.of(listing.message()));
    }

    @Override
    public List<QueueStatus> queues() {
        head.send(QueueAddress.BROKER, new ToBroker.ListQueues());
        return latest;
    }
}
