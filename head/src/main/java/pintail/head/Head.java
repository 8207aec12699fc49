package pintail.head;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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
import pintail.orchestrator.store.Starts;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;
import pintail.protocol.Trust;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.Pass;
import pintail.transport.QueueAdmin;
import pintail.transport.broker.EmbeddedBroker;
import pintail.transport.broker.RemoteQueues;
import pintail.transport.local.Account;
import pintail.transport.local.DaemonLock;
import pintail.transport.local.DurableFiles;
import pintail.transport.local.PeerSocket;

/** A running head: store, broker, orchestrator, web server and socket, started in that order and stopped in reverse. */
public final class Head implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Head.class);

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private Head() {}

    /** Returns once the socket answers. If it throws, nothing is left running. */
    public static Head start(Path stateFolder) throws IOException, InterruptedException {
        Head head = new Head();
        try {
            head.startParts(stateFolder.toAbsolutePath());
            return head;
        } catch (IOException | RuntimeException failure) {
            head.close();
            throw failure;
        }
    }

    private void startParts(Path folder) throws IOException, InterruptedException {
        own(DaemonLock.take(folder.resolve(StateFolder.HEAD_LOCK))
                .orElseThrow(() -> Refusal.conflict("another head already runs in " + folder)));
        Home home = Home.open(folder);
        Settings settings = home.settings();
        InstantSource clock = home.clock();
        Exposure exposure = Exposure.of("head", folder, settings);
        Ports ports = Ports.choose(folder, settings, exposure.listener().address());

        Database database = own(Database.inFolder(home.secrets(), settings.size(Setting.STORE_MARGIN)));
        startColdIfAsked(folder, settings, new Starts(database, settings, clock));
        EmbeddedBroker embedded = settings.text(Setting.BROKER_URL).isEmpty()
                ? own(EmbeddedBroker.forCluster(exposure.listener(), ports.broker(), home.signer()))
                : null;
        BrokerAccess access = new BrokerAccess(
                embedded != null
                        ? embedded.url()
                        : String.join(",", Texts.commaSeparated(settings.text(Setting.BROKER_URL))),
                database.cluster(),
                home.signer().issue(Pass.of(Identity.HEAD).inGeneration(database.epoch())),
                exposure.trust());
        if (embedded == null) {
            requireAnswer(access);
        }
        BrokerLink link = BrokerLink.open(access, database.epoch());
        QueueAdmin queues = embedded != null ? embedded : new RemoteQueues(link);
        Orchestrator orchestrator =
                own(new Orchestrator(settings, database, new Orchestrator.Broker(link, queues, home.signer()), clock));
        own(link);
        NodeCredentials credentials = new NodeCredentials(database, home.signer(), access, clock);
        Revocations.start(credentials, link, orchestrator);
        History.start(database, orchestrator, settings, clock);
        AccessControl control = own(AccessControl.start(
                new Administrators(folder, Account.self()),
                database,
                home.signer(),
                credentials,
                orchestrator.maintenance(),
                settings,
                clock));
        Authenticator authenticator = control.authenticator();
        HeadAddress.Host host = new HeadAddress.Host(exposure.listener(), exposure.trust());
        Web web = own(Web.serve(
                exposure,
                ports.http(),
                List.of(
                        orchestrator,
                        control,
                        authenticator,
                        credentials,
                        new JoinTokens(database, home.signer(), credentials, control.audit(), clock),
                        host,
                        queues,
                        settings,
                        ClassesKeeper.start(folder, orchestrator),
                        new Backups(database, folder, clock))));

        new Ports(web.port(), embedded == null ? 0 : embedded.port()).remember(folder);
        HeadAddress address = host.at(web.port());
        publishCertificate(folder.resolve(StateFolder.CERTIFICATE), address.trust());
        AgentAdmissions.serve(link, authenticator, address);
        own(new PeerSocket(
                folder.resolve(StateFolder.SOCKET),
                user -> CompletableFuture.completedFuture(authenticator.admit(user, address))));
        LOG.info("Cluster {} serves {} in epoch {}", database.cluster(), address.url(), database.epoch());
    }

    /** A link would wait for ever, and say nothing of a wrong address, certificate or key. */
    private static void requireAnswer(BrokerAccess access) {
        try {
            BrokerLink.probe(access);
        } catch (IOException failure) {
            throw Refusal.unavailable(Setting.BROKER_URL.key() + ": " + failure.getMessage());
        }
    }

    private static void publishCertificate(Path file, Trust trust) throws IOException {
        if (trust.pinsAny()) {
            DurableFiles.replace(file, trust.pem().getBytes(UTF_8));
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        } else {
            Files.deleteIfExists(file);
        }
    }

    private static void startColdIfAsked(Path folder, Settings settings, Starts starts) throws IOException {
        Path request = folder.resolve(StateFolder.COLD_START);
        if (Files.exists(request) || settings.text(Setting.START_TYPE).equalsIgnoreCase("cold")) {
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
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception failure) {
                LOG.warn("A part of the head did not stop cleanly", failure);
            }
        }
    }
}
