package pintail.protocol.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.Role;

/** One process of a {@link WorkView}. It held its {@code share} from {@code granted} until {@code ended}. */
public record ProcessView(
        int id,
        Role role,
        NodeName node,
        @Nullable Long pid,
        ProcessState state,
        @Nullable Integer exitCode,
        String reason,
        long memoryBytes,
        long peakMemoryBytes,
        long cpuMillis,
        ResourcesView share,
        Instant granted,
        @Nullable Instant ended,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String label) {}
