package pintail.head;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import pintail.orchestrator.Orchestrator;
import pintail.orchestrator.access.Authenticator;
import pintail.orchestrator.classes.ClassesKeeper;
import pintail.orchestrator.store.Backups;
import pintail.orchestrator.store.Database;
import pintail.orchestrator.store.History;
import pintail.orchestrator.store.Starts;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Refusal;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.transport.BrokerLink;
import pintail.transport.EmbeddedBroker;
import pintail.transport.Identity;
import pintail.transport.TokenSigner;
import pintail.transport.local.Account;
import pintail.transport.local.DaemonLock;
import pintail.transport.local.DurableFiles;
import pintail.transport.local.PeerSocket;

/** A running head: store, broker, orchestrator, web server and socket, started in that order and stopped in reverse. */
public final class Head implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Head.class);
    private static final int KEY_BYTES = 32;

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
        Path settingsFile = folder.resolve(StateFolder.SETTINGS);
        Settings settings =
                Files.exists(settingsFile) ? Settings.parse(Files.readString(settingsFile)) : Settings.DEFAULTS;
        Ports ports = Ports.choose(folder, settings);
        Path secrets = Files.createDirectories(
                folder.resolve(StateFolder.PRIVATE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        InstantSource clock = Clock.tickMillis(ZoneOffset.UTC);
        TokenSigner signer = new TokenSigner(signingKey(secrets.resolve("signing.key")), clock);

        Database database = own(Database.inFolder(secrets, settings.size(Setting.STORE_MARGIN)));
        startColdIfAsked(folder, settings, new Starts(database, settings, clock));
        EmbeddedBroker broker = own(new EmbeddedBroker(ports.broker(), signer));
        BrokerLink link = BrokerLink.open(
                new BrokerAccess(broker.url(), database.cluster(), signer.issue(Identity.HEAD)), database.epoch());
        Orchestrator orchestrator = own(new Orchestrator(
                settings, database, new Orchestrator.Broker(broker.url(), link, broker, signer), clock));
        own(link);
        ClassesKeeper classes = ClassesKeeper.start(folder, orchestrator);
        History.start(database, orchestrator, settings, clock);
        Backups backups = new Backups(database, folder, clock);
        Authenticator authenticator = new Authenticator(signer, clock, settings, Account.self());
        ConfigurableApplicationContext web =
                own(serve(ports.http(), List.of(orchestrator, authenticator, broker, settings, classes, backups)));

        int httpPort = web.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
        new Ports(httpPort, broker.port()).remember(folder);
        String url = "http://127.0.0.1:" + httpPort;
        own(new PeerSocket(folder.resolve(StateFolder.SOCKET), user -> authenticator.admit(user, url)));
        LOG.info("Cluster {} serves {} in epoch {}", database.cluster(), url, database.epoch());
    }

    private static void startColdIfAsked(Path folder, Settings settings, Starts starts) throws IOException {
        Path request = folder.resolve(StateFolder.COLD_START);
        if (Files.exists(request) || settings.text(Setting.START_TYPE).equalsIgnoreCase("cold")) {
            LOG.info("A cold start has cancelled all unfinished work: {}", starts.cold());
            Files.deleteIfExists(request);
            DurableFiles.syncFolder(folder);
        }
    }

    private static ConfigurableApplicationContext serve(int port, List<Object> parts) {
        return new SpringApplicationBuilder(HeadApplication.class)
                .registerShutdownHook(false)
                .initializers(context -> parts.forEach(part -> context.getBeanFactory()
                        .registerSingleton(part.getClass().getName(), part)))
                .run("--spring.config.location=classpath:pintail/head/web.properties", "--server.port=" + port);
    }

    private static byte[] signingKey(Path file) throws IOException {
        if (!Files.exists(file)) {
            byte[] key = new byte[KEY_BYTES];
            new SecureRandom().nextBytes(key);
            DurableFiles.replace(file, key);
        }
        return Files.readAllBytes(file);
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
