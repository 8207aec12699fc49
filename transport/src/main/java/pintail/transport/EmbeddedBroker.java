package pintail.transport;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.TransportConnector;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.policy.VMPendingQueueMessageStoragePolicy;
import org.apache.activemq.broker.util.TimeStampingBrokerPlugin;
import org.apache.activemq.command.ActiveMQQueue;
import pintail.protocol.units.Sizes;

/** ActiveMQ inside this process, on loopback. It stores nothing: the database is the only truth. */
public final class EmbeddedBroker implements QueueAdmin, AutoCloseable {
    private static final long QUEUE_MEMORY = 32 * Sizes.MIB;
    private static final long LARGEST_MESSAGE = 64 * Sizes.MIB;

    private final BrokerService service = new BrokerService();
    private final int port;

    /** Port 0 takes a free one. */
    public EmbeddedBroker(int port, TokenSigner signer) throws IOException {
        PolicyEntry eachQueue = new PolicyEntry();
        eachQueue.setMemoryLimit(QUEUE_MEMORY);
        eachQueue.setPendingQueuePolicy(new VMPendingQueueMessageStoragePolicy());
        eachQueue.setEnableAudit(false);
        PolicyMap policies = new PolicyMap();
        policies.setDefaultEntry(eachQueue);

        service.setBrokerName("pintail-" + UUID.randomUUID());
        service.setPersistent(false);
        service.setUseJmx(false);
        service.setUseShutdownHook(false);
        service.setAdvisorySupport(false);
        service.setDestinationPolicy(policies);
        // A sender dates a message's expiry by its own clock, so all from one that is a minute behind would be dropped.
        service.setPlugins(new BrokerPlugin[] {new TimeStampingBrokerPlugin(), new TokenPlugin(signer)});
        service.getSystemUsage().getMemoryUsage().setPercentOfJvmHeap(50);
        try {
            TransportConnector connector = service.addConnector("tcp://127.0.0.1:" + port
                    + "?transport.reuseAddress=true&wireFormat.maxFrameSize=" + LARGEST_MESSAGE);
            service.start();
            this.port = connector.getServer().getSocketAddress().getPort();
        } catch (Exception failure) {
            throw new IOException("cannot start the broker on port " + port + ": " + failure.getMessage(), failure);
        }
    }

    public int port() {
        return port;
    }

    public String url() {
        return "tcp://127.0.0.1:" + port;
    }

    @Override
    public List<QueueStatus> queues() {
        return service.getRegionBroker().getDestinationMap().values().stream()
                .map(queue -> new QueueStatus(
                        queue.getName(),
                        queue.getDestinationStatistics().getMessages().getCount(),
                        queue.getConsumers().size()))
                .sorted(Comparator.comparing(QueueStatus::name))
                .toList();
    }

    @Override
    public void remove(Address queue) throws IOException {
        try {
            service.removeDestination(new ActiveMQQueue(queue.queue()));
        } catch (Exception failure) {
            throw new IOException("cannot remove " + queue.queue() + ": " + failure.getMessage(), failure);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            service.stop();
        } catch (Exception failure) {
            throw new IOException("cannot stop the broker: " + failure.getMessage(), failure);
        }
    }
}
