package pintail.frameworks.mesos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.work.ProcessState;
import tools.jackson.databind.JsonNode;

/** A Mesos framework that 0.1.0 stored, with a task that is staging, one that runs, and one whose end is not acknowledged. */
class ReleasedMesosTest extends MesosCluster {
    @Test
    void itLoadsWholeAndGoesOn(@TempDir Path folder) throws IOException {
        JsonNode shown = switchToReleased("mesos", folder);
        assertThat(stored("framework_record where shelf = 'mesos-framework'", FrameworkInfo.class))
                .map(FrameworkInfo::url)
                .containsExactly("http://framework/");
        assertThat(stored("framework_record where shelf = 'mesos-task'", MesosTask.class))
                .hasSize(3);
        assertThat(stored("process", WorkProcess.class))
                .map(WorkProcess::state)
                .contains(ProcessState.Starting, ProcessState.Running, ProcessState.Failed);

        startHead();
        Client client =
                subscribe("'id': {'value': '" + shown.get("framework_id").asString() + "'}");
        List<String> updates = new ArrayList<>(client.updates());
        client.call("RECONCILE", "");
        updates.addAll(client.updates());
        assertThat(asJson(updates)).isEqualTo(shown.get("updates"));

        client.call("KILL", "'task_id': {'value': 'running'}");
        live(1);
        assertThat(client.updates()).containsExactlyInAnyOrder("running TASK_KILLED", "staging TASK_RUNNING");
    }
}
