package pintail.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import pintail.agent.Fixtures;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Secret;
import pintail.protocol.Trust;
import pintail.protocol.node.AgentConfig;

class NodeAddressTest {
    private static String addressOf(String brokerUrls, Map<String, String> attributes) {
        var broker = new BrokerAccess(brokerUrls, UUID.randomUUID(), new Secret("unused"), Trust.NONE);
        return NodeAddress.of(new AgentConfig(
                        new NodeName("n1"),
                        broker,
                        new TreeMap<>(),
                        new TreeMap<>(attributes),
                        0,
                        1,
                        false,
                        "",
                        "",
                        ""))
                .get();
    }

    @Test
    void theAttributeComesFirst() {
        assertThat(addressOf("tcp://127.0.0.1:1", Map.of("address", "127.0.0.7")))
                .isEqualTo("127.0.0.7");
        assertThat(addressOf("tcp://127.0.0.1:1", Map.of("address", "[::1]"))).isEqualTo("::1");
    }

    @Test
    void theRouteSkipsBrokersThatHaveNone() {
        assertThat(NodeAddress.routeTo("no url, ssl://127.0.0.1:1?a=b,tcp://127.0.0.1:2"))
                .contains("127.0.0.1");
        assertThat(NodeAddress.routeTo("nothing")).isEmpty();
    }

    @Test
    void aLookupThatHangsHoldsUpNoLaunchAndCountsOnceItAnswers() {
        var answer = new CompletableFuture<Optional<String>>();
        NodeAddress address = new NodeAddress(answer::join, Duration.ofMillis(10));
        assertThat(address.get()).isEqualTo("127.0.0.1");

        answer.complete(Optional.of("127.0.0.7"));
        Fixtures.soon().until(address::get, "127.0.0.7"::equals);
    }
}
