package pintail.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.SessionId;
import org.junit.jupiter.api.Test;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Trust;
import pintail.transport.broker.EmbeddedBroker;

class ClockSkewTest {
    @Test
    void aSenderWhoseClockIsBehindIsStillHeard() throws Exception {
        TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());
        UUID cluster = UUID.randomUUID();
        List<String> heard = new CopyOnWriteArrayList<>();
        try (EmbeddedBroker broker = new EmbeddedBroker(0, signer);
                BrokerLink head = BrokerLink.open(
                        new BrokerAccess(broker.url(), cluster, signer.issue(Identity.HEAD), Trust.NONE));
                var node = (ActiveMQConnection) new ActiveMQConnectionFactory(
                                broker.url() + "?jms.watchTopicAdvisories=false")
                        .createConnection(
                                "token",
                                signer.issue(Identity.of(new NodeName("n1"))).value())) {
            head.listen(QueueAddress.NODE_REPORTS, String.class, received -> heard.add(received.message()));
            ActiveMQQueue queue = new ActiveMQQueue(QueueAddress.NODE_REPORTS.queue());
            ProducerInfo info = new ProducerInfo(
                    new ProducerId(new SessionId(node.getConnectionInfo().getConnectionId(), -1), 1));
            node.start();
            node.syncSendPacket(info);
            ProducerId producer = info.getProducerId();

            // A producer would put this machine's time on it.
            ActiveMQBytesMessage message = new ActiveMQBytesMessage();
            message.setStringProperty("cluster", cluster.toString());
            message.setIntProperty("format", 1);
            message.writeBytes("\"late\"".getBytes(UTF_8));
            message.setDestination(queue);
            message.setProducerId(producer);
            message.setMessageId(new MessageId(producer, 1));
            message.setTimestamp(Instant.now().minusSeconds(600).toEpochMilli());
            message.setExpiration(message.getTimestamp() + 60_000);
            message.onSend();
            node.syncSendPacket(message);

            await().until(() -> heard.contains("late"));
        }
    }
}
