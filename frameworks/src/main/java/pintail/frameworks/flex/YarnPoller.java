package pintail.frameworks.flex;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.frameworks.Frameworks;
import pintail.orchestrator.access.Caller;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;
import pintail.protocol.text.Refusal;
import pintail.servicesmanager.publication.ServiceCatalog;
import pintail.transport.Threads;

/**
 * Polls the ResourceManager that the head has registered, and carries out the plugin's resizes, on a thread of its own.
 */
final class YarnPoller {
    static final Duration INTERVAL = Duration.ofMillis(500);

    private static final Logger LOG = LoggerFactory.getLogger(YarnPoller.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** A round that finds the last still running is dropped. The thread ends when it has nothing to do. */
    private final Executor thread = new ThreadPoolExecutor(
            0,
            1,
            5,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Threads.named("yarn-poller"),
            new ThreadPoolExecutor.DiscardPolicy());

    private final Frameworks frameworks;
    private final YarnPlugin plugin;
    private final ServiceCatalog services;
    private @Nullable HttpClient http;
    private @Nullable Contact contact;
    private volatile String lastError = "";

    private record Contact(WorkId instance, ResourceManagerClient client) {}

    YarnPoller(Frameworks frameworks, YarnPlugin plugin, ServiceCatalog services) {
        this.frameworks = frameworks;
        this.plugin = plugin;
        this.services = services;
    }

    void requestPoll() {
        plugin.snapshot().ifPresent(snapshot -> thread.execute(() -> round(snapshot.yarn())));
    }

    /** Empty if it has been unregistered, even if another has taken its name. */
    Optional<ServiceView> serviceOf(YarnDeployment yarn, Caller reader) {
        try {
            return Optional.of(services.view(services.get(yarn.service().toString()), reader));
        } catch (Refusal unregistered) {
            return Optional.empty();
        }
    }

    /** Its owner could have changed the service into one at any address, so only the registered revision counts. */
    static Optional<ServiceView.Instance> instanceOf(YarnDeployment yarn, ServiceView service) {
        return service.replicas().instances().stream()
                .filter(instance -> instance.revision() == yarn.revision() && instance.address() != null)
                .filter(instance ->
                        instance.state() == ServiceState.Available || instance.state() == ServiceState.Waiting)
                .findFirst();
    }

    /** Why the last poll failed, or empty. It quotes nothing that the other side said. */
    String lastError() {
        return lastError;
    }

    private void round(YarnDeployment yarn) {
        try {
            ResourceManagerClient client = serviceOf(yarn, new Caller(yarn.user(), false))
                    .flatMap(service -> instanceOf(yarn, service))
                    .map(instance -> clientOf(instance, yarn.user()))
                    .orElse(null);
            YarnReport report = client == null ? null : poll(client);
            for (Resize order : frameworks.call(context -> plugin.observe(context, yarn.service(), report))) {
                resize(requireNonNull(client), order);
            }
        } catch (Refusal busy) {
            LOG.debug("A look at YARN was dropped: {}", busy.getMessage());
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private ResourceManagerClient clientOf(ServiceView.Instance instance, UserName user) {
        http = http == null ? ResourceManagerClient.http() : http;
        if (contact == null || !contact.instance.equals(instance.work())) {
            contact = new Contact(
                    instance.work(),
                    new ResourceManagerClient(http, requireNonNull(instance.address()), user, TIMEOUT));
        }
        return contact.client;
    }

    private @Nullable YarnReport poll(ResourceManagerClient client) throws InterruptedException {
        try {
            YarnReport report = client.poll();
            lastError = "";
            return report;
        } catch (IOException failure) {
            LOG.debug("YARN's ResourceManager cannot be polled", failure);
            lastError = String.valueOf(failure.getMessage());
            return null;
        }
    }

    /** The next round orders it again if it has not been done. */
    private static void resize(ResourceManagerClient client, Resize order) throws InterruptedException {
        try {
            client.resize(order);
        } catch (IOException failure) {
            LOG.warn("YARN's ResourceManager did not resize {}: {}", order.node(), failure.getMessage());
        }
    }
}
