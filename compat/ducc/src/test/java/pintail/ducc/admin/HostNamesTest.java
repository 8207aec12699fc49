package pintail.ducc.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import pintail.protocol.NodeName;

class HostNamesTest {
    @Property(seed = "17", tries = 300)
    void eachHostIsKeptUnlessAnEarlierOneIsTheSame(@ForAll("hosts") List<NodeName> hosts) {
        List<NodeName> expected = new ArrayList<>();
        for (NodeName host : hosts) {
            if (expected.stream().noneMatch(earlier -> HostNames.same(earlier.value(), host.value()))) {
                expected.add(host);
            }
        }
        assertThat(HostNames.distinct(hosts)).isEqualTo(expected);
    }

    @Test
    @Timeout(60)
    void aLongListIsNotComparedPairByPair() {
        List<NodeName> hosts = IntStream.range(0, 200_000)
                .mapToObj(n -> new NodeName("n" + n / 2 + ".lab"))
                .toList();

        assertThat(HostNames.distinct(hosts)).hasSize(100_000);
    }

    @Provide
    Arbitrary<List<NodeName>> hosts() {
        return Arbitraries.of("a", "A", "a.lab", "A.Lab", "a.lab.org", "a.other", "b", "b.lab", "ab")
                .map(NodeName::new)
                .list()
                .ofMaxSize(6);
    }
}
