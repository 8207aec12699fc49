package pintail.frameworks.applications;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.applications.Master;

/**
 * The stored state of the allocate protocol between the head and an application's master.
 *
 * @param answer the last one, for a master that missed it; null until the present master registers
 * @param requests as the master knows them: a grant counts only once it has been told of it
 */
record AllocateState(
        Master.@Nullable Allocation answer,
        @JsonProperty("wants") List<ContainerRequest> requests,
        List<NodeName> blacklist,
        String memo) {
    static AllocateState opening(String memo) {
        return new AllocateState(null, List.of(), List.of(), memo);
    }
}
