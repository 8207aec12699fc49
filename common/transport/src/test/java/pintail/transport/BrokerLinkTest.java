package pintail.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import jakarta.jms.JMSSecurityException;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Secret;
import pintail.protocol.Trust;
import pintail.protocol.UserName;
import pintail.transport.broker.EmbeddedBroker;

class BrokerLinkTest {
    private static final UUID CLUSTER = UUID.randomUUID();
    private static final NodeName NODE = new NodeName("n1");

    private final TokenSigner signer = new TokenSigner("the cluster's key".getBytes(UTF_8), InstantSource.system());
    private final List<BrokerLink> links = new ArrayList<>();
    private final List<Messenger.Received<String>> received = new CopyOnWriteArrayList<>();
    private EmbeddedBroker broker;

    @BeforeEach
    void startBroker() throws IOException {
        broker = new EmbeddedBroker(0, signer);
    }

    @AfterEach
    void stop() throws IOException {
        links.forEach(BrokerLink::close);
        broker.close();
    }

    private BrokerLink link(Identity identity, UUID cluster, long epoch) throws IOException {
        BrokerLink link =
                BrokerLink.open(new BrokerAccess(broker.url(), cluster, signer.issue(identity), Trust.NONE), epoch);
        links.add(link);
        return link;
    }

    @Test
    void theBrokerVouchesForTheSender() throws IOException {
        link(Identity.HEAD, CLUSTER, 1).listen(QueueAddress.NODE_REPORTS, String.class, received::add);
        link(Identity.of(NODE), CLUSTER, 99).send(QueueAddress.NODE_REPORTS, "café");
        await().until(() -> !received.isEmpty());
        assertThat(received).containsExactly(new Messenger.Received<>(Identity.of(NODE), 0, "café"));
    }

    /** The refusal races with the start of the connection, so one try proves little. */
    @RepeatedTest(20)
    void refusesAnyoneWithoutThisClustersCredential() {
        TokenSigner stranger = new TokenSigner("another key".getBytes(UTF_8), InstantSource.system());
        for (Secret token : List.of(
                new Secret(""),
                stranger.issue(Identity.HEAD),
                signer.issue(TokenClaims.of(Identity.HEAD).until(Instant.EPOCH)),
                signer.issue(Identity.of(UserName.ROOT)))) {
            assertThatThrownBy(() -> BrokerLink.open(new BrokerAccess(broker.url(), CLUSTER, token, Trust.NONE)))
                    .hasMessageContaining("refused");
        }
        assertThatThrownBy(() -> {
                    try (var anonymous = new ActiveMQConnectionFactory(broker.url()).createConnection()) {
                        anonymous.start();
                    }
                })
                .isInstanceOf(JMSSecurityException.class);
    }

    @Test
    void dropsMessagesOfAnOlderHeadOrAnotherCluster() throws IOException {
        QueueAddress agent = QueueAddress.agent(NODE);
        BrokerLink current = link(Identity.HEAD, CLUSTER, 2);
        current.send(agent, "first");
        awaitQueued(1);
        link(Identity.HEAD, CLUSTER, 1).send(agent, "deposed");
        link(Identity.HEAD, UUID.randomUUID(), 3).send(agent, "foreign");
        awaitQueued(3);
        current.send(agent, "last");
        link(Identity.of(NODE), CLUSTER, 0).listen(agent, String.class, received::add);
        await().until(() -> received.size() == 2);
        assertThat(received).extracting(Messenger.Received::message).containsExactly("first", "last");
    }

    private void awaitQueued(long messages) {
        await().until(() -> broker.queues().stream().anyMatch(queue -> queue.messages() == messages));
    }

    @Test
    void comesBackWithItsListenersWhenTheBrokerDoes() throws IOException {
        BrokerLink head = link(Identity.HEAD, CLUSTER, 1);
        head.listen(QueueAddress.agent(NODE), String.class, received::add);
        head.onReconnect(() -> head.send(QueueAddress.agent(NODE), "back"));
        broker.close();
        await().until(() -> !head.connected());
        head.send(QueueAddress.agent(NODE), "lost");
        broker = new EmbeddedBroker(broker.port(), signer);
        await().until(() -> !received.isEmpty());
        assertThat(received).extracting(Messenger.Received::message).containsExactly("back");
    }
}
