package pintail.transport.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Trust;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;
import pintail.transport.Threads;
import pintail.transport.TokenClaims;
import pintail.transport.TokenSigner;

/** What a head tells a broker, as it does when that runs in another process. */
class HeadCommandHandlerTest {
    private static final UUID CLUSTER = UUID.randomUUID();
    private static final NodeName NODE = new NodeName("n1");

    private final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());
    private final List<BrokerLink> links = new ArrayList<>();
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private EmbeddedBroker broker;
    private BrokerLink head;

    @BeforeEach
    void start() throws IOException {
        broker = EmbeddedBroker.forCluster(ListenAddress.LOOPBACK, 0, signer);
        head = link(Identity.HEAD, 1);
    }

    @AfterEach
    void stop() throws IOException {
        links.forEach(BrokerLink::close);
        broker.close();
    }

    private BrokerAccess access(Identity identity, long generation) {
        return new BrokerAccess(
                broker.url(), CLUSTER, signer.issue(TokenClaims.of(identity).inGeneration(generation)), Trust.NONE);
    }

    private BrokerLink link(Identity identity, long generation) throws IOException {
        BrokerLink link = BrokerLink.open(access(identity, generation), generation);
        links.add(link);
        return link;
    }

    private void revokeBelow(long generation) {
        head.send(
                QueueAddress.BROKER,
                new ToBroker.Revocations(new TreeMap<>(Map.of(Identity.of(NODE).toString(), generation))));
    }

    private int readersOf(QueueAddress queue) {
        return broker.queues().stream()
                .filter(status -> status.name().equals(queue.queue()))
                .mapToInt(QueueAdmin.QueueStatus::consumers)
                .sum();
    }

    @Test
    void aRevokedNodeIsCutOffAndItsSuccessorGetsItsOrders() throws IOException {
        revokeBelow(0);
        link(Identity.of(NODE), 0)
                .listen(QueueAddress.agent(NODE), String.class, order -> heard.add("old " + order.message()));

        revokeBelow(1);
        await().until(() -> readersOf(QueueAddress.agent(NODE)) == 0);
        assertThatThrownBy(() -> BrokerLink.probe(access(Identity.of(NODE), 0)))
                .hasMessageEndingWith(BrokerLink.REVOKED);
        link(Identity.of(NODE), 1)
                .listen(QueueAddress.agent(NODE), String.class, order -> heard.add("new " + order.message()));
        List.of("a", "b").forEach(order -> head.send(QueueAddress.agent(NODE), order));

        await().until(() -> heard.size() == 2);
        assertThat(heard).containsExactly("new a", "new b");
    }

    @Test
    void aFreshBrokerAdmitsNoNodeBeforeItKnowsWhatIsRevoked() {
        CompletableFuture<Throwable> refusal = CompletableFuture.supplyAsync(
                () -> catchThrowable(() -> BrokerLink.probe(access(Identity.of(NODE), 0))),
                task -> Threads.start("node", task));
        await().until(() -> refusal.isDone()
                || Thread.getAllStackTraces().values().stream()
                        .flatMap(Stream::of)
                        .anyMatch(frame -> frame.getClassName().equals(BrokerSessions.class.getName())));

        revokeBelow(1);

        assertThat(refusal.join()).hasMessageEndingWith(BrokerLink.REVOKED);
    }

    @Test
    void aLaterHeadCutsOffTheOneBefore() throws IOException {
        head.listen(QueueAddress.NODE_REPORTS, String.class, report -> heard.add(report.message()));

        link(Identity.HEAD, 2);

        await().until(() -> readersOf(QueueAddress.NODE_REPORTS) == 0);
        assertThatThrownBy(() -> BrokerLink.probe(access(Identity.HEAD, 1))).hasMessageEndingWith(BrokerLink.REVOKED);
    }

    @Test
    void theHeadListsQueuesOverItsOwnConnection() {
        RemoteQueues queues = new RemoteQueues(head);
        QueueAddress agent = QueueAddress.agent(NODE);

        head.send(agent, "unread");

        await().until(() -> queues.queues().contains(new QueueAdmin.QueueStatus(agent.queue(), 1, 0)));
    }
}
