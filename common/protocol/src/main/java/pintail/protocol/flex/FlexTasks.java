package pintail.protocol.flex;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** The ids of the elastic YARN's tasks by state, as in Myriad's {@code /api/state}. */
public record FlexTasks(
        @JsonProperty("pendingTasks") List<FlexTaskId> pendingTasks,
        @JsonProperty("stagingTasks") List<FlexTaskId> stagingTasks,
        @JsonProperty("activeTasks") List<FlexTaskId> activeTasks,
        @JsonProperty("killableTasks") List<FlexTaskId> killableTasks) {}
