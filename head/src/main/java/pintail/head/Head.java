package pintail.head;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import pintail.head.tls.ListenerTlsConfig;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.database.HeadAddress;
import pintail.orchestrator.database.LeaderLease;
import pintail.orchestrator.database.Postgres;
import pintail.protocol.state.HeadPorts;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.transport.local.DaemonLock;

/**
 * Starts and stops one head. It locks the state folder, opens the store, waits for the leader lease if the store is
 * shared, and then starts the {@link HeadComponents}.
 */
public final class Head implements AutoCloseable {
    private final InstantSource clock;
    private final ShutdownStack shutdownStack = new ShutdownStack();
    private final CompletableFuture<Void> leaseLost = new CompletableFuture<>();

    public Head(InstantSource clock) {
        this.clock = clock;
    }

    /** Returns once this head serves, which for a standby is when it has taken over. If it throws, close the head. */
    public HeadAddress start(Path folder) throws IOException, InterruptedException {
        shutdownStack.push(DaemonLock.take(folder.resolve(StateFolder.HEAD_LOCK))
                .orElseThrow(() -> Refusal.conflict("another head already runs in " + folder)));
        Files.deleteIfExists(folder.resolve(StateFolder.STANDBY));
        HeadStateDir stateDir = HeadStateDir.open(folder, clock);
        Settings settings = stateDir.settings();
        ListenerTlsConfig tlsConfig = ListenerTlsConfig.of("head", folder, settings);
        HeadPorts ports = Ports.choose(folder, settings, tlsConfig.listener().address());
        Optional<Postgres> postgres = Postgres.of(settings, stateDir.secrets());
        LocalAuthSocket authSocket = shutdownStack.push(new LocalAuthSocket(folder));
        Optional<ExternalBroker> external = ExternalBroker.of(stateDir, tlsConfig.trust());
        if (external.isPresent()) {
            // Before the store, which would take a wrong key for the cluster's if this is its first head.
            var unused = authSocket.retryWhileUnavailable(() -> external.get().acceptsEpoch(0));
        }
        HeadComponents components = new HeadComponents(
                new HeadEnvironment(stateDir, tlsConfig, ports, authSocket, external.orElse(null)), shutdownStack);
        if (postgres.isEmpty()) {
            return components.serve(
                    shutdownStack.push(Database.inFolder(stateDir.secrets(), settings.size(Setting.STORE_MARGIN))),
                    LeaseFence.NONE,
                    false);
        }
        LeaderLease.Config terms = new LeaderLease.Config(
                settings.duration(Setting.STORE_LEASE), stateDir.key().fingerprint(), stateDir.sharesBroker());
        LeaderLease lease = shutdownStack.push(
                authSocket.retryWhileUnavailable(() -> LeaderLease.on(postgres.get(), terms, clock)));
        lease.whenLost(() -> leaseLost.complete(null));
        try (Standby standby = new Standby(stateDir, authSocket, lease)) {
            boolean takeover = standby.awaitLease() && stateDir.sharesBroker();
            HeadAddress address =
                    components.serve(shutdownStack.push(Database.under(lease)), new LeaseFence(lease::lapse), takeover);
            lease.announce(address);
            return address;
        }
    }

    /** Runs {@code action} once another head has taken over from this one. */
    void onLeaseLost(Runnable action) {
        var unused = leaseLost.thenRun(action);
    }

    @Override
    public void close() {
        shutdownStack.close();
    }
}
