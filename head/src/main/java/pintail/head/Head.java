package pintail.head;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import pintail.head.tls.Exposure;
import pintail.orchestrator.access.HeadAddress;
import pintail.orchestrator.store.Database;
import pintail.orchestrator.store.LeaderLease;
import pintail.orchestrator.store.Postgres;
import pintail.protocol.Refusal;
import pintail.protocol.state.HeadPorts;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.transport.local.DaemonLock;

/** A head, from its claim on the state folder and the store until it stops. */
public final class Head implements AutoCloseable {
    private final InstantSource clock;
    private final Parts parts = new Parts();
    private final CompletableFuture<Void> deposition = new CompletableFuture<>();

    public Head(InstantSource clock) {
        this.clock = clock;
    }

    /** Returns once this head serves, which for a standby is when it has taken over. If it throws, close the head. */
    public HeadAddress start(Path folder) throws IOException, InterruptedException {
        parts.own(DaemonLock.take(folder.resolve(StateFolder.HEAD_LOCK))
                .orElseThrow(() -> Refusal.conflict("another head already runs in " + folder)));
        Files.deleteIfExists(folder.resolve(StateFolder.STANDBY));
        Home home = Home.open(folder, clock);
        Settings settings = home.settings();
        Exposure exposure = Exposure.of("head", folder, settings);
        HeadPorts ports = Ports.choose(folder, settings, exposure.listener().address());
        Optional<Postgres> postgres = Postgres.of(settings, home.secrets());
        Door door = parts.own(new Door(folder));
        Optional<ExternalBroker> external = ExternalBroker.of(home, exposure.trust());
        if (external.isPresent()) {
            // Before the store, which would take a wrong key for the cluster's if this is its first head.
            var unused = door.patiently(() -> external.get().admits(0));
        }
        Assembly assembly = new Assembly(new Site(home, exposure, ports, door, external.orElse(null)), parts);
        if (postgres.isEmpty()) {
            return assembly.serve(
                    parts.own(Database.inFolder(home.secrets(), settings.size(Setting.STORE_MARGIN))),
                    Fence.NONE,
                    false);
        }
        LeaderLease.Terms terms = new LeaderLease.Terms(
                settings.duration(Setting.STORE_LEASE), home.key().fingerprint(), home.sharesBroker());
        LeaderLease lease = parts.own(door.patiently(() -> LeaderLease.on(postgres.get(), terms, clock)));
        lease.whenDeposed(() -> deposition.complete(null));
        try (Standby standby = new Standby(home, door, lease)) {
            boolean takeover = standby.awaitLease() && home.sharesBroker();
            HeadAddress address = assembly.serve(parts.own(Database.under(lease)), new Fence(lease::lapse), takeover);
            lease.announce(address);
            return address;
        }
    }

    /** Runs {@code action} once another head has taken over from this one. */
    void whenDeposed(Runnable action) {
        var unused = deposition.thenRun(action);
    }

    @Override
    public void close() {
        parts.close();
    }
}
