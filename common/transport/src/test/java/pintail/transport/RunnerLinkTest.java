package pintail.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Secret;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.WorkId;
import pintail.protocol.work.Role;
import pintail.transport.Messenger.Received;
import pintail.transport.broker.EmbeddedBroker;
import pintail.transport.broker.ListenAddress;
import pintail.transport.broker.ToBroker;

/** Two runners, a head and a real broker. */
@Timeout(120)
class RunnerLinkTest {
    private static final UUID CLUSTER = UUID.randomUUID();
    private static final WorkId JOB = new WorkId(7);
    private static final QueueAddress TO_DRIVER = QueueAddress.driver(JOB);

    private final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());
    private final RunnerLink here = new RunnerLink();
    private final RunnerLink there = new RunnerLink();
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private EmbeddedBroker broker;
    private BrokerLink head;

    @BeforeEach
    void start() throws IOException {
        startBroker(0);
    }

    private void startBroker(int port) throws IOException {
        broker = new EmbeddedBroker(port, signer);
        head = BrokerLink.within(broker.name(), access(Identity.HEAD), 2);
        record(head, QueueAddress.DRIVER_REPORTS, "head");
        record(head, QueueAddress.INSTANCE_REPORTS, "head");
    }

    private void stopBroker() throws IOException {
        head.close();
        broker.close();
    }

    @AfterEach
    void stop() throws IOException {
        here.close();
        there.close();
        stopBroker();
    }

    private BrokerAccess access(Identity identity) {
        return new BrokerAccess(broker.url(), CLUSTER, signer.issue(identity), Trust.NONE);
    }

    private ShareLink attach(RunnerLink runner, String share, Role role) {
        return runner.attach(ShareId.parse(share), role, access(Identity.of(ShareId.parse(share), role)));
    }

    private ShareLink driver(RunnerLink runner, String share) {
        ShareLink link = attach(runner, share, Role.DRIVER);
        record(link, QueueAddress.membership(ShareId.parse(share).work()), share);
        record(link, QueueAddress.driver(ShareId.parse(share).work()), share);
        return link;
    }

    private ShareLink process(RunnerLink runner, String share) {
        ShareLink link = attach(runner, share, Role.WORKER);
        record(link, QueueAddress.process(ShareId.parse(share)), share);
        return link;
    }

    private void record(Messenger link, QueueAddress at, String reader) {
        link.listen(at, String.class, got -> heard.add(got.sender() + " to " + reader + ": " + got.message()));
    }

    private void awaitHeard(String... lines) {
        await().untilAsserted(() -> assertThat(heard).contains(lines));
    }

    /** The broker takes one job's frames in order, so it then knows all that the share has done. */
    private void awaitKnown(ShareLink link, Role role) {
        String mark = UUID.randomUUID().toString();
        link.send(role == Role.DRIVER ? QueueAddress.DRIVER_REPORTS : QueueAddress.INSTANCE_REPORTS, mark);
        await().until(() -> heard.removeIf(line -> line.endsWith(mark)));
    }

    private void revoke(String identity) {
        head.send(QueueAddress.BROKER, new ToBroker.Revocations(new TreeMap<>(Map.of(identity, 1L))));
    }

    private List<String> queues() {
        return broker.queues().stream()
                .map(QueueAdmin.QueueStatus::name)
                .filter(name -> !name.startsWith("ducc.head."))
                .toList();
    }

    @Test
    void messagesReachTheirReadersWithTheirSendersOverOneInboxForEachRunner() {
        ShareLink driver = driver(here, "7.1");
        ShareLink process = process(there, "7.2");
        process(there, "8.2");
        driver.send(QueueAddress.DRIVER_REPORTS, "report");
        awaitKnown(driver, Role.DRIVER);
        awaitKnown(process, Role.WORKER);

        process.send(TO_DRIVER, "results");
        driver.send(QueueAddress.process(ShareId.parse("7.2")), "leases");
        head.send(QueueAddress.membership(JOB), "members");

        awaitHeard(
                "driver:7.1 to head: report",
                "share:7.2 to 7.1: results",
                "driver:7.1 to 7.2: leases",
                "head: to 7.1: members");
        assertThat(queues()).containsExactly("ducc.runner.1", "ducc.runner.2");

        here.close();
        there.close();
        await().until(() -> queues().isEmpty());
    }

    @Test
    void sharesOfOneRunnerExchangeObjectsWithoutTheBroker() throws IOException {
        stopBroker();
        Object report = new Object();
        List<Received<Object>> received = new CopyOnWriteArrayList<>();
        attach(here, "7.1", Role.DRIVER).listen(TO_DRIVER, Object.class, received::add);

        process(here, "7.2").send(TO_DRIVER, report);

        await().until(() -> !received.isEmpty());
        assertThat(received).containsExactly(new Received<>(Identity.parse("share:7.2"), 0, report));
        startBroker(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aProcessThatReportedBeforeItsDriverListenedIsAskedToRepeat(boolean sameRunner) {
        ShareLink process = process(sameRunner ? here : there, "7.2");
        process.onReconnect(() -> process.send(TO_DRIVER, "again"));
        process.send(TO_DRIVER, "early");
        awaitKnown(process, Role.WORKER);

        driver(here, "7.1");

        awaitHeard("share:7.2 to 7.1: again");
    }

    @Test
    void whatAShareSentBeforeItClosedStillArrives() {
        ShareLink driver = driver(here, "7.1");
        driver.send(QueueAddress.DRIVER_REPORTS, "last");
        driver.close();
        driver.send(QueueAddress.DRIVER_REPORTS, "too late");
        here.close();

        awaitHeard("driver:7.1 to head: last");
        await().until(() -> queues().isEmpty());
        assertThat(heard).hasSize(1);
    }

    @Test
    void theNewestDriverTakesOverEvenFromOneBesideTheProcess() {
        ShareLink old = driver(here, "7.1");
        ShareLink process = process(here, "7.2");
        awaitKnown(old, Role.DRIVER);

        awaitKnown(driver(there, "7.3"), Role.DRIVER);
        await().until(() -> !old.connected());
        process.send(TO_DRIVER, "results");
        head.send(QueueAddress.membership(JOB), "members");

        awaitHeard("share:7.2 to 7.3: results", "head: to 7.3: members");
        assertThat(heard).hasSize(2);
    }

    @Test
    void revokingTheShareThatLoggedInSparesTheOthersAndTheirReconnection() throws IOException {
        ShareLink other = driver(here, "8.1");
        ShareLink revoked = driver(here, "7.1");
        other.onReconnect(() -> other.send(QueueAddress.DRIVER_REPORTS, "back"));
        awaitKnown(revoked, Role.DRIVER);

        revoke("driver:7.1");
        await().until(() -> !revoked.connected());
        awaitKnown(other, Role.DRIVER);
        stopBroker();
        broker = EmbeddedBroker.forCluster(ListenAddress.LOOPBACK, broker.port(), signer);
        head = BrokerLink.within(broker.name(), access(Identity.HEAD), 3);
        record(head, QueueAddress.DRIVER_REPORTS, "head");
        revoke("driver:7.1");

        awaitHeard("driver:8.1 to head: back");
        head.send(QueueAddress.membership(new WorkId(8)), "members");
        awaitHeard("head: to 8.1: members");
    }

    @Test
    void aShareWithARevokedTokenOrAnothersIsRefused() {
        revoke("driver:7.1");
        ShareLink own = driver(here, "9.1");
        awaitKnown(own, Role.DRIVER);
        ShareLink revoked = driver(here, "7.1");
        ShareLink borrowed = here.attach(ShareId.parse("8.1"), Role.DRIVER, access(Identity.parse("driver:9.1")));
        revoked.send(QueueAddress.DRIVER_REPORTS, "revoked");
        borrowed.send(QueueAddress.DRIVER_REPORTS, "borrowed");

        await().until(() -> !revoked.connected() && !borrowed.connected());
        awaitKnown(own, Role.DRIVER);
        assertThat(heard).isEmpty();
    }

    @Test
    void aShareOfAnEarlierClusterTakesNothingFromItsNamesake() {
        awaitKnown(driver(here, "7.1"), Role.DRIVER);
        ShareId earlier = ShareId.parse("7.5");
        Secret token = signer.issue(Identity.of(earlier, Role.DRIVER));
        ShareLink stale =
                here.attach(earlier, Role.DRIVER, new BrokerAccess(broker.url(), UUID.randomUUID(), token, Trust.NONE));
        record(stale, QueueAddress.membership(JOB), "stale");
        await().until(stale::connected);

        head.send(QueueAddress.membership(JOB), "members");

        awaitHeard("head: to 7.1: members");
        assertThat(heard).hasSize(1);
    }

    @Test
    void anotherJobsMessageOvertakesAFlood() {
        CompletableFuture<Void> sent = new CompletableFuture<>();
        attach(here, "7.1", Role.DRIVER).listen(TO_DRIVER, String.class, report -> {
            sent.join();
            heard.add("flood");
        });
        driver(here, "8.1");
        ShareLink flooder = process(here, "7.2");

        IntStream.range(0, 100_000).forEach(number -> flooder.send(TO_DRIVER, "flood"));
        process(here, "8.2").send(QueueAddress.driver(new WorkId(8)), "quiet");
        sent.complete(null);

        awaitHeard("share:8.2 to 8.1: quiet");
        assertThat(heard.indexOf("share:8.2 to 8.1: quiet")).isLessThan(100);
    }
}
