package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.service.ServiceState;
import pintail.resourcemanager.view.NodeState;
import pintail.resourcemanager.view.SchedulerNode;
import pintail.servicesmanager.registry.InstanceLifecycle;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;
import pintail.servicesmanager.registry.ServiceLifecycle;
import tools.jackson.databind.JsonNode;

/** Services, instances and nodes that 0.1.0 stored, in each of their states. */
class ReleasedServicesTest extends ServedCluster {
    @Test
    void theyLoadWholeAndGoOn(@TempDir Path folder) throws IOException {
        JsonNode shown = switchToReleased("services", folder);
        List<Service> all = stored("service", Service.class, "stop_first");
        assertThat(all).map(Service::state).contains(ServiceLifecycle.State.values());
        assertThat(all)
                .flatMap(Service::instances)
                .map(ServiceInstance::state)
                .contains(InstanceLifecycle.State.values());
        assertThat(stored("node order by name", SchedulerNode.class))
                .map(SchedulerNode::state)
                .containsExactly(
                        NodeState.DOWN,
                        NodeState.DOWN_DRAINED,
                        NodeState.DRAINED,
                        NodeState.FAULTY,
                        NodeState.UP,
                        NodeState.UP);

        startHead();
        assertThat(asJson(services.catalog().after("", 100, OWNER))).isEqualTo(shown);

        services.enable(OWNER, "failed");
        plan();
        for (String name : List.of("failed", "new", "initializing", "failing")) {
            passes(instance(name, 0));
            assertThat(view(name).state()).isEqualTo(ServiceState.Available);
        }
    }
}
