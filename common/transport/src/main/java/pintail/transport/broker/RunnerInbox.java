package pintail.transport.broker;

import java.security.Principal;
import java.util.List;
import java.util.Set;
import org.apache.activemq.broker.Connection;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.security.SecurityContext;
import org.apache.activemq.transport.TransmitCallback;
import pintail.transport.FairQueue;
import pintail.transport.Frame;
import pintail.transport.MemoryBudget;
import pintail.transport.QueueAdmin;

/**
 * A runner's connection as the broker sees it, and the frames that wait for it. An ActiveMQ queue would not let jobs
 * take turns, and making one takes time in proportion to the readers of all others. One message at a time is with
 * ActiveMQ, so a runner that does not read holds up no sender.
 */
final class RunnerInbox extends SecurityContext implements TransmitCallback {
    /** Rises with each connection. */
    final long number;

    final String cluster;

    private final Connection connection;
    private final FairQueue<Frame> waiting;
    private boolean sending;
    private boolean closed;

    RunnerInbox(long number, String cluster, Connection connection, MemoryBudget budget) {
        super("runner");
        this.number = number;
        this.cluster = cluster;
        this.connection = connection;
        waiting = new FairQueue<>(budget);
    }

    /** Drops the frame if its sender has too much waiting, here or in other inboxes. */
    void offer(Object sender, Frame frame) {
        synchronized (this) {
            if (closed) {
                return;
            }
            waiting.offer(sender, frame, frame.weight());
            if (sending) {
                return;
            }
            sending = true;
        }
        sendNext();
    }

    private void sendNext() {
        List<Frame> batch;
        synchronized (this) {
            batch = waiting.take(Frame.BATCH_BYTES);
            sending = !batch.isEmpty();
        }
        if (!batch.isEmpty()) {
            MessageDispatch dispatch = new MessageDispatch();
            dispatch.setMessage(Frame.pack(batch));
            dispatch.setTransmitCallback(this);
            connection.dispatchAsync(dispatch);
        }
    }

    @Override
    public void onSuccess() {
        sendNext();
    }

    @Override
    public void onFailure() {
        close();
    }

    synchronized void close() {
        closed = true;
        waiting.clear();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    synchronized QueueAdmin.QueueStatus status() {
        return new QueueAdmin.QueueStatus("ducc.runner." + number, waiting.size(), 1);
    }

    @Override
    public Set<Principal> getPrincipals() {
        return Set.of();
    }
}
