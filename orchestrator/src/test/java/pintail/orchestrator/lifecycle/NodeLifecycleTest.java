package pintail.orchestrator.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.api.Drain;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.resourcemanager.view.NodeState;
import pintail.resourcemanager.view.SchedulerNode;

class NodeLifecycleTest {
    @Test
    void afterAnyEventsTheStoredNodeLoadsInTheSameState() {
        Inventory healthy =
                new Inventory(Resources.NONE, List.of(), new TreeMap<>(), Enforcement.POLLING, null, "", "");
        Set<SchedulerNode> seen = new HashSet<>();
        Deque<SchedulerNode> open = new ArrayDeque<>(List.of(NodeLifecycle.joined(new NodeName("n1"), healthy)));
        while (!open.isEmpty()) {
            SchedulerNode node = open.remove();
            if (seen.add(node)) {
                assertThat(Json.read(Json.write(node), SchedulerNode.class)).isEqualTo(node);
                open.addAll(List.of(
                        NodeLifecycle.reported(node, healthy),
                        NodeLifecycle.reported(node, healthy.withFault("its disk is full")),
                        NodeLifecycle.lost(node),
                        NodeLifecycle.drain(node, new Drain(UserName.ROOT, "", Instant.EPOCH, null, false)),
                        NodeLifecycle.resume(node)));
            }
        }
        assertThat(seen).map(SchedulerNode::state).contains(NodeState.values());
    }
}
