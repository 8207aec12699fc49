package pintail.orchestrator.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.node.NodeReport;
import tools.jackson.databind.node.ObjectNode;

/** The time in an upgrade when the head is new and an agent is not. */
class OlderAgentTest extends SupervisedCluster {
    @Test
    void itsSharesRunOnAndNewWorkWaitsUntilItIsUpgraded() {
        WorkId running = submit(Requests.spec("'kind': 'reservation'"));
        NodeReport current = NodeReport.of(
                new UUID(0, 1), 1, null, map.find(NODE).orElseThrow().inventory(), List.of());
        ObjectNode released = Json.MAPPER.valueToTree(current);
        released.remove("protocol");

        supervisors.agents().apply(map, NODE, Json.read(released.toString(), NodeReport.class));
        WorkId waiting = submit(Requests.spec("'kind': 'reservation'"));

        assertThat(map.find(NODE).orElseThrow().inventory().fault()).contains("older than the head");
        assertThat(map.processesOf(running)).singleElement().matches(WorkProcess::wanted);
        assertThat(map.processesOf(waiting)).isEmpty();

        supervisors.agents().apply(map, NODE, current);
        settle();

        assertThat(map.processesOf(waiting)).hasSize(1);
    }
}
