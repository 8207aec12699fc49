package pintail.transport.broker;

import java.io.IOException;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.KeyManager;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.SslContext;
import org.apache.activemq.broker.TransportConnector;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.policy.VMPendingQueueMessageStoragePolicy;
import org.apache.activemq.command.ActiveMQQueue;
import pintail.protocol.units.Sizes;
import pintail.transport.Address;
import pintail.transport.QueueAdmin;
import pintail.transport.TokenSigner;

/** ActiveMQ inside this process. It stores nothing: the database is the only truth. */
public final class EmbeddedBroker implements QueueAdmin, AutoCloseable {
    private static final long QUEUE_MEMORY = 32 * Sizes.MIB;
    private static final long LARGEST_MESSAGE = 64 * Sizes.MIB;

    private final BrokerService service = new BrokerService();
    private final Listener listener;
    private final int port;

    /** Port 0 takes a free one. It admits nodes and jobs once a head has sent its {@link ToBroker.Revocations}. */
    public static EmbeddedBroker forCluster(Listener listener, int port, TokenSigner signer) throws IOException {
        return new EmbeddedBroker(listener, port, new TokenPlugin(signer, true));
    }

    /** On loopback, and waiting for no head. */
    public EmbeddedBroker(int port, TokenSigner signer) throws IOException {
        this(Listener.LOOPBACK, port, new TokenPlugin(signer, false));
    }

    private EmbeddedBroker(Listener listener, int port, TokenPlugin plugin) throws IOException {
        this.listener = listener;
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
        service.setPlugins(new BrokerPlugin[] {plugin});
        if (listener.tls()) {
            service.setSslContext(new SslContext(listener.keys().toArray(KeyManager[]::new), null, null));
        }
        service.getSystemUsage().getMemoryUsage().setPercentOfJvmHeap(50);
        try {
            TransportConnector connector = service.addConnector((listener.tls() ? "ssl://" : "tcp://")
                    + Listener.bracketed(listener.address().getHostAddress()) + ":" + port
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
        return listener.url("tcp", "ssl", port);
    }

    @Override
    public List<QueueStatus> queues() {
        return HeadOrders.census(service.getRegionBroker());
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
