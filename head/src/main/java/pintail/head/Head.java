package pintail.head;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.head.tls.Exposure;
import pintail.orchestrator.Orchestrator;
import pintail.orchestrator.access.AccessControl;
import pintail.orchestrator.access.Administrators;
import pintail.orchestrator.access.AgentAdmissions;
import pintail.orchestrator.access.Authenticator;
import pintail.orchestrator.access.HeadAddress;
import pintail.orchestrator.access.JoinTokens;
import pintail.orchestrator.access.NodeCredentials;
import pintail.orchestrator.access.Revocations;
import pintail.orchestrator.classes.ClassesKeeper;
import pintail.orchestrator.store.Backups;
import pintail.orchestrator.store.Database;
import pintail.orchestrator.store.History;
import pintail.orchestrator.store.Lease;
import pintail.orchestrator.store.Postgres;
import pintail.orchestrator.store.Starts;
import pintail.orchestrator.usage.UsageLedger;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Refusal;
import pintail.protocol.Trust;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.provisioner.Provisioner;
import pintail.provisioner.Setup;
import pintail.provisioner.install.Cluster;
import pintail.servicesmanager.ServiceController;
import pintail.servicesmanager.ServicesManager;
import pintail.transport.Address;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.Messenger;
import pintail.transport.Pass;
import pintail.transport.QueueAdmin;
import pintail.transport.broker.EmbeddedBroker;
import pintail.transport.broker.RemoteQueues;
import pintail.transport.daemon.Installation;
import pintail.transport.local.Account;
import pintail.transport.local.DaemonLock;
import pintail.transport.local.DurableFiles;
import pintail.webserver.LapseFilter;

/** A running head: store, broker, orchestrator, web server and socket, started in that order and stopped in reverse. */
public final class Head implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Head.class);

    /** The return of so many would hold up the rest of the start, so they are let in last. */
    private static final int MANY_NODES = 500;

    private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Void> deposition = new CompletableFuture<>();

    /** Returns once this head serves, which for a standby is when it has taken over. If it throws, close the head. */
    public HeadAddress start(Path folder) throws IOException, InterruptedException {
        own(DaemonLock.take(folder.resolve(StateFolder.HEAD_LOCK))
                .orElseThrow(() -> Refusal.conflict("another head already runs in " + folder)));
        Files.deleteIfExists(folder.resolve(StateFolder.STANDBY));
        Home home = Home.open(folder);
        Settings settings = home.settings();
        Exposure exposure = Exposure.of("head", folder, settings);
        Ports ports = Ports.choose(folder, settings, exposure.listener().address());
        Optional<Postgres> postgres = Postgres.of(settings, home.secrets());
        Door door = own(new Door(folder));
        Optional<ExternalBroker> external = ExternalBroker.of(home, exposure.trust());
        if (external.isPresent()) {
            // Before the store, which would take a wrong key for the cluster's if this is its first head.
            var unused = door.patiently(() -> external.get().admits(0));
        }
        Site site = new Site(home, exposure, ports, door, external.orElse(null));
        if (postgres.isEmpty()) {
            return serve(
                    site,
                    own(Database.inFolder(home.secrets(), settings.size(Setting.STORE_MARGIN))),
                    Fence.NONE,
                    false);
        }
        Lease.Terms terms = new Lease.Terms(
                settings.duration(Setting.STORE_LEASE), home.key().fingerprint(), home.sharesBroker());
        Lease lease = own(door.patiently(() -> Lease.on(postgres.get(), terms)));
        lease.whenDeposed(() -> deposition.complete(null));
        try (Standby standby = new Standby(home, door, lease)) {
            boolean takeover = standby.awaitLease() && home.sharesBroker();
            HeadAddress address = serve(site, own(Database.under(lease)), new Fence(lease::lapse), takeover);
            lease.announce(address);
            return address;
        }
    }

    /** Runs {@code action} once another head has taken over from this one. */
    void whenDeposed(Runnable action) {
        var unused = deposition.thenRun(action);
    }

    /** All that a head has before it has the store. */
    private record Site(
            Home home,
            Exposure exposure,
            Ports ports,
            Door door,
            @Nullable ExternalBroker external) {}

    private HeadAddress serve(Site site, Database database, Fence fence, boolean takeover)
            throws IOException, InterruptedException {
        Home home = site.home();
        Path folder = home.folder();
        Settings settings = home.settings();
        InstantSource clock = home.clock();
        Exposure exposure = site.exposure();
        Ports ports = site.ports();
        ExternalBroker external = site.external();
        if (external != null && !site.door().patiently(() -> external.admits(database.epoch()))) {
            throw Refusal.conflict(
                    "the broker at " + external.url()
                            + " has met a later head than this one: if that had another store and has stopped, restart the broker");
        }
        startColdIfAsked(home, takeover, new Starts(database, settings, clock));
        EmbeddedBroker embedded = external == null
                ? own(EmbeddedBroker.unopened(exposure.listener(), ports.broker(), home.signer()))
                : null;
        BrokerAccess access = new BrokerAccess(
                embedded != null ? embedded.url() : requireNonNull(external).url(),
                database.cluster(),
                home.signer().issue(Pass.of(Identity.HEAD).inGeneration(database.epoch())),
                exposure.trust());

        BrokerLink link = embedded != null
                ? BrokerLink.within(embedded.name(), access, database.epoch())
                : BrokerLink.open(access, database.epoch());
        Messenger messenger = fence.around(link);
        QueueAdmin queues = embedded != null ? embedded : new RemoteQueues(messenger);
        Orchestrator orchestrator = own(
                new Orchestrator(settings, database, new Orchestrator.Broker(messenger, queues, home.signer()), clock));
        own(link);
        ServiceController services = ServicesManager.start(orchestrator, database, messenger, settings, clock);
        NodeCredentials credentials = new NodeCredentials(database, home.signer(), access, clock);
        Revocations.start(credentials, messenger, orchestrator);
        if (embedded != null && orchestrator.published().nodeCount() < MANY_NODES) {
            embedded.open();
        }
        UsageLedger usage = own(UsageLedger.start(database, orchestrator, settings, clock));
        History.start(database, orchestrator, settings, clock);
        Path siteFolder = folder.resolve(settings.text(Setting.SITE_FOLDER));
        AccessControl control = own(AccessControl.start(
                new Administrators(siteFolder, Account.self()),
                database,
                home.signer(),
                credentials,
                orchestrator.maintenance(),
                settings,
                clock));
        Authenticator authenticator = control.authenticator();
        HeadAddress.Host host = new HeadAddress.Host(exposure.listener(), exposure.trust());
        CompletableFuture<HeadAddress> listening = new CompletableFuture<>();
        List<Object> served = new ArrayList<>(Tenants.start(orchestrator, services, database, home, listening));
        JoinTokens joinTokens = new JoinTokens(database, home.signer(), credentials, control.audit(), clock);
        Cluster cluster = new Cluster(
                orchestrator.published(),
                orchestrator.nodes(),
                credentials,
                joinTokens,
                () -> Optional.ofNullable(listening.getNow(null)));
        served.addAll(List.of(
                own(new Provisioner(
                                Setup.of(
                                        settings, siteFolder, Installation.own().folder()),
                                database,
                                orchestrator.writer(),
                                cluster,
                                clock))
                        .start(),
                orchestrator,
                services,
                usage,
                database,
                control,
                authenticator,
                credentials,
                joinTokens,
                host,
                queues,
                settings,
                new LapseFilter(fence.lapse()),
                ClassesKeeper.start(siteFolder, orchestrator),
                new Backups(database, folder, clock)));
        Web web = own(Web.serve(exposure, ports.http(), served));

        new Ports(web.port(), embedded == null ? 0 : embedded.port()).remember(folder);
        HeadAddress address = host.at(web.port());
        listening.complete(address);
        publishCertificate(folder.resolve(StateFolder.CERTIFICATE), address.trust());
        AgentAdmissions.serve(messenger, authenticator, address);
        if (embedded != null) {
            embedded.prepare(orchestrator.published().nodes().keySet().stream()
                    .map(Address::agent)
                    .toList());
            embedded.open();
        }
        // Owned a second time, so that it is the first to close.
        own(site.door()).answer(user -> {
            fence.check();
            return authenticator.admit(user, address);
        });
        LOG.info("Cluster {} serves {} in epoch {}", database.cluster(), address.url(), database.epoch());
        return address;
    }

    private static void publishCertificate(Path file, Trust trust) throws IOException {
        if (trust.pinsAny()) {
            DurableFiles.replace(file, trust.pem().getBytes(UTF_8));
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        } else {
            Files.deleteIfExists(file);
        }
    }

    private static void startColdIfAsked(Home home, boolean takeover, Starts starts) throws IOException {
        Path folder = home.folder();
        Path shutDown = folder.resolve(StateFolder.SHUT_DOWN);
        if (Files.exists(shutDown)) {
            LOG.info(
                    "Work that `ducc down` could not cancel is cancelled now: {}",
                    starts.cancelAll("the cluster was shut down"));
            Files.delete(shutDown);
            DurableFiles.syncFolder(folder);
        }
        Path request = folder.resolve(StateFolder.COLD_START);
        if (Files.exists(request)
                || (!takeover && home.settings().text(Setting.START_TYPE).equalsIgnoreCase("cold"))) {
            LOG.info("A cold start has cancelled all unfinished work: {}", starts.cold());
            Files.deleteIfExists(request);
            DurableFiles.syncFolder(folder);
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public void close() {
        for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
            try {
                part.close();
            } catch (Exception failure) {
                LOG.warn("A part of the head did not stop cleanly", failure);
            }
        }
    }
}
