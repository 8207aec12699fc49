package pintail.transport.broker;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.KeyManager;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.SslContext;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.policy.VMPendingQueueMessageStoragePolicy;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.transport.TransportServer;
import pintail.protocol.units.Sizes;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;
import pintail.transport.TokenSigner;
import pintail.transport.socket.SelectorServer;

/** ActiveMQ inside this process. It stores nothing: the database is the only truth. */
public final class EmbeddedBroker implements QueueAdmin, AutoCloseable {
    private static final long QUEUE_MEMORY =
            Math.max(32 * Sizes.MIB, Runtime.getRuntime().maxMemory() / 32);

    private final BrokerService service = new BrokerService();
    private final ListenAddress listener;
    private final TransportServer server;
    private final BrokerAuthFilter filter;
    private final int port;
    private boolean open;

    /** Port 0 takes a free one. It admits nodes and jobs once a head has sent its {@link ToBroker.Revocations}. */
    public static EmbeddedBroker forCluster(ListenAddress listener, int port, TokenSigner signer) throws IOException {
        EmbeddedBroker broker = unopened(listener, port, signer);
        broker.open();
        return broker;
    }

    /** The same, but it takes no login until {@link #open}. */
    public static EmbeddedBroker unopened(ListenAddress listener, int port, TokenSigner signer) throws IOException {
        return new EmbeddedBroker(listener, port, new TokenPlugin(signer, true));
    }

    /** On loopback, and waiting for no head. */
    public EmbeddedBroker(int port, TokenSigner signer) throws IOException {
        this(ListenAddress.LOOPBACK, port, new TokenPlugin(signer, false));
        open();
    }

    private EmbeddedBroker(ListenAddress listener, int port, TokenPlugin plugin) throws IOException {
        this.listener = listener;
        PolicyEntry eachQueue = new PolicyEntry();
        eachQueue.setMemoryLimit(QUEUE_MEMORY);
        eachQueue.setPendingQueuePolicy(new VMPendingQueueMessageStoragePolicy());
        eachQueue.setEnableAudit(false);
        eachQueue.setOptimizedDispatch(true);
        PolicyMap policies = new PolicyMap();
        policies.setDefaultEntry(eachQueue);

        service.setBrokerName("pintail-" + UUID.randomUUID());
        service.setPersistent(false);
        service.setUseJmx(false);
        service.setUseShutdownHook(false);
        service.setAdvisorySupport(false);
        service.setDestinationPolicy(policies);
        service.setPlugins(new BrokerPlugin[] {plugin});
        service.getSystemUsage().getMemoryUsage().setPercentOfJvmHeap(50);
        try {
            server = new SelectorServer(
                    new InetSocketAddress(listener.address(), port),
                    listener.tls()
                            ? new SslContext(listener.keys().toArray(KeyManager[]::new), null, null).getSSLContext()
                            : null);
            service.start();
            filter = (BrokerAuthFilter) service.getBroker().getAdaptor(BrokerAuthFilter.class);
            this.port = server.getSocketAddress().getPort();
        } catch (Exception failure) {
            throw new IOException("cannot start the broker on port " + port + ": " + failure.getMessage(), failure);
        }
    }

    /** Until this, logins wait. */
    public synchronized void open() throws IOException {
        try {
            if (!open) {
                service.startTransportConnector(service.addConnector(server));
                open = true;
            }
        } catch (Exception failure) {
            throw new IOException("cannot open the broker's port " + port + ": " + failure.getMessage(), failure);
        }
    }

    /**
     * Making a queue takes time in proportion to the readers of all others, so thousands are best made before any has
     * come.
     */
    public void prepare(List<QueueAddress> queues) throws IOException {
        try {
            for (QueueAddress queue : queues) {
                var unused = service.getDestination(new ActiveMQQueue(queue.queue()));
            }
        } catch (Exception failure) {
            throw new IOException("cannot make the broker's queues: " + failure.getMessage(), failure);
        }
    }

    public String name() {
        return service.getBrokerName();
    }

    public int port() {
        return port;
    }

    public String url() {
        return listener.url("tcp", "ssl", port);
    }

    @Override
    public List<QueueStatus> queues() {
        return filter.queues();
    }

    @Override
    public void close() throws IOException {
        try {
            service.stop();
            server.stop();
        } catch (Exception failure) {
            throw new IOException("cannot stop the broker: " + failure.getMessage(), failure);
        }
    }
}
