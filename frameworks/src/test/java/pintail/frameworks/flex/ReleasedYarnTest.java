package pintail.frameworks.flex;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.flex.FlexView.State;
import tools.jackson.databind.JsonNode;

/** A YARN that 0.1.0 stored, with a task in each state. */
class ReleasedYarnTest extends FlexedCluster {
    @Test
    void itLoadsWholeAndGoesOn(@TempDir Path folder) throws IOException {
        JsonNode shown = switchToReleased("yarn", folder);
        assertThat(stored("framework_record where shelf = 'flex-tasks'", FlexTask.class))
                .map(FlexTask::state)
                .containsExactlyInAnyOrder(State.values());
        stored("framework_record where shelf = 'flex'", YarnDeployment.class);

        startHead();
        assertThat(asJson(tasks())).isEqualTo(shown);

        frameworks.run(context -> plugin.trust(context, yarn()));
        addNodes();
        addNode("n3");
        stopsWhatIsTold();
        allRegister();
        assertThat(states()).containsExactly("small active", "small active", "small staging");
    }
}
