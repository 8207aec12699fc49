package pintail.orchestrator.reports;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.PublishedMap;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.state.Settings;
import pintail.resourcemanager.view.SchedulerNode;

class NodeLivenessMonitorTest {
    private final PublishedMap map = new PublishedMap();
    private final NodeLivenessMonitor accounting = new NodeLivenessMonitor(map, Settings.DEFAULTS);

    /** Of 30 nodes, so many report at each tick. Returns the tick at which the others are given up. */
    private int ticksUntilLost(IntUnaryOperator reporting) {
        Inventory inventory =
                new Inventory(Resources.NONE, List.of(), new TreeMap<>(), Enforcement.POLLING, null, "", "");
        List<SchedulerNode> nodes = IntStream.range(10, 40)
                .mapToObj(number -> NodeLifecycle.joined(new NodeName("n" + number), inventory))
                .toList();
        map.publish(new Delta(1, true, List.of(), List.of(), nodes, null, Delta.Removed.NOTHING));
        for (int tick = 1; ; tick++) {
            nodes.subList(0, reporting.applyAsInt(tick)).forEach(node -> accounting.heardFrom(node.name()));
            SortedMap<NodeName, String> lost = accounting.tick();
            if (!lost.isEmpty()) {
                assertThat(lost).hasSize(30 - reporting.applyAsInt(tick));
                return tick;
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 31", "15, 31", "16, 301", "30, 301"})
    void nodesThatFallSilentInAMassGetLonger(int silent, int tick) {
        assertThat(ticksUntilLost(any -> 30 - silent)).isEqualTo(tick);
    }

    @Test
    void noneIsGivenUpWhileOthersAreStillComingBack() {
        assertThat(ticksUntilLost(tick -> Math.min(29, tick / 5))).isEqualTo(29 * 5 + 30);
    }

    @Test
    void anAgentThatIsBeingStartedGetsLongerButOnlyUntilItIsHeard() {
        NodeName last = new NodeName("n39");
        accounting.expect(last);
        assertThat(ticksUntilLost(any -> 29)).isEqualTo(120);

        accounting.expect(last);
        accounting.heardFrom(last);
        assertThat(ticksUntilLost(any -> 29)).isEqualTo(31);
    }
}
