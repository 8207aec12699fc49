package pintail.transport.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Trust;
import pintail.transport.BrokerLink;
import pintail.transport.Identity;
import pintail.transport.QueueAddress;
import pintail.transport.TokenSigner;
import pintail.transport.broker.EmbeddedBroker;

@Timeout(60)
class SelectorServerTest {
    private final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), InstantSource.system());

    private BrokerAccess access(String url) {
        return new BrokerAccess(url, new UUID(1, 1), signer.issue(Identity.HEAD), Trust.NONE);
    }

    /** An HTTP request, a negative length, an empty packet, an unknown command, and a length over the limit. */
    @ParameterizedTest
    @ValueSource(strings = {"474554202f0d0a", "ffffffff", "00000000", "00000002fe00", "04000001"})
    void bytesThatAreNotOpenWireEndOnlyTheirOwnConnection(String hex) throws IOException {
        try (EmbeddedBroker broker = new EmbeddedBroker(0, signer);
                Socket client = new Socket(InetAddress.getLoopbackAddress(), broker.port())) {
            client.setSoTimeout(20_000);
            client.getOutputStream().write(HexFormat.of().parseHex(hex));

            assertThat(client.getInputStream().read()).isEqualTo(-1);
            BrokerLink.probe(access(broker.url()));
        }
    }

    @Test
    void aMessageLargerThanTheSocketsBuffersArrivesWholeWhateverCacheTheClientAsksFor() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        String large = "0123456789".repeat(1_000_000);
        try (EmbeddedBroker broker = new EmbeddedBroker(0, signer);
                BrokerLink link = BrokerLink.open(access(broker.url() + "?wireFormat.cacheSize=8"))) {
            link.listen(QueueAddress.AGENT_REPLIES, String.class, reply -> heard.add(reply.message()));

            link.send(QueueAddress.AGENT_REPLIES, large);
            link.send(QueueAddress.AGENT_REPLIES, "small");

            await().until(() -> heard.equals(List.of(large, "small")));
        }
    }

    @Test
    void aLargePacketBeforeALoginEndsTheConnection() throws IOException {
        try (EmbeddedBroker broker = new EmbeddedBroker(0, signer);
                Socket client = new Socket(InetAddress.getLoopbackAddress(), broker.port())) {
            client.setSoTimeout(20_000);
            client.getOutputStream()
                    .write(ByteBuffer.allocate(64 << 10).putInt(1 << 20).array());

            assertThat(client.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aClientThatDoesNotLogInIsCutOff() throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        SelectorServer server = new SelectorServer(new InetSocketAddress(loopback, 0), null, Duration.ZERO);
        try (Socket client = new Socket(loopback, server.getSocketAddress().getPort())) {
            // This is too short for its silence to be the cause.
            client.setSoTimeout(30_000);

            assertThat(client.getInputStream().read()).isEqualTo(-1);
        } finally {
            server.stop();
        }
    }
}
