package pintail.provisioner;

import java.io.IOException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.NodeName;
import pintail.protocol.provision.Endpoint;
import pintail.provisioner.config.InstallNetwork;
import pintail.provisioner.config.ProvisionSettings;
import pintail.provisioner.hosts.AttributeTable;
import pintail.provisioner.hosts.HostTable;
import pintail.provisioner.hosts.NodeAttributes;
import pintail.provisioner.install.ClusterAccess;
import pintail.provisioner.install.FileSync;
import pintail.provisioner.install.InstallConfigRenderer;
import pintail.provisioner.install.InstallListener;
import pintail.provisioner.install.InstallManager;
import pintail.provisioner.install.InstallRoutes;
import pintail.provisioner.install.InstallerLogs;
import pintail.provisioner.install.ProvisionReconciler;

/**
 * Creates and starts the provisioner's components. The node database is always there; the rest only with an install
 * listener.
 */
public final class Provisioner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Provisioner.class);

    private final ProvisionSettings settings;
    private final HostTable hosts;
    private final AttributeTable attributes;
    private final NodeAttributes nodeAttributes;
    private final MapWriter writer;
    private final ClusterAccess cluster;
    private final InstallManager installs;
    private final InstallerLogs logs;
    private final InstantSource clock;
    private @Nullable InstallListener listener;
    private @Nullable Service service;

    record Service(
            InstallNetwork network, FileSync files, InstallConfigRenderer renderer, ProvisionReconciler reconciler) {}

    public Provisioner(
            ProvisionSettings settings,
            Database database,
            MapWriter writer,
            ClusterAccess cluster,
            InstantSource clock) {
        this.settings = settings;
        this.writer = writer;
        this.cluster = cluster;
        this.clock = clock;
        hosts = new HostTable(database);
        attributes = new AttributeTable(database, hosts);
        nodeAttributes = new NodeAttributes(hosts, attributes);
        installs = new InstallManager(hosts, cluster, clock);
        logs = new InstallerLogs(settings.folder().resolve("logs"));
    }

    /** If it throws, close the provisioner. */
    public ProvisionController start() throws IOException {
        writer.attach(nodeAttributes);
        Optional<Endpoint> endpoint = settings.endpoint();
        if (endpoint.isPresent()) {
            listener = new InstallListener(endpoint.get());
            InstallNetwork network = settings.network(listener.address());
            FileSync files = new FileSync(hosts, network, settings, clock);
            service = new Service(
                    network,
                    files,
                    new InstallConfigRenderer(settings, network, attributes),
                    new ProvisionReconciler(hosts, installs, files, settings));
            listener.serve(new InstallRoutes(hosts, installs, service.renderer, logs, cluster, clock));
            service.reconciler.start();
            LOG.info("Nodes of {} install from {}", network.subnet(), network.url());
        }
        return new ProvisionController(this);
    }

    /** Brings these nodes' scheduling attributes up to date. */
    void match(Collection<NodeName> nodes) {
        writer.run(map -> nodeAttributes.match(map, nodes));
    }

    Optional<Service> service() {
        return Optional.ofNullable(service);
    }

    ProvisionSettings settings() {
        return settings;
    }

    HostTable hosts() {
        return hosts;
    }

    AttributeTable attributes() {
        return attributes;
    }

    ClusterAccess cluster() {
        return cluster;
    }

    InstallManager installs() {
        return installs;
    }

    InstallerLogs logs() {
        return logs;
    }

    InstantSource clock() {
        return clock;
    }

    @Override
    public void close() {
        service().map(Service::reconciler).ifPresent(ProvisionReconciler::close);
        Optional.ofNullable(listener).ifPresent(InstallListener::close);
    }
}
