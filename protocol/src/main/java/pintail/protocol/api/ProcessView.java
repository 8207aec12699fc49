package pintail.protocol.api;

import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.Role;

/** One process of a {@link WorkView}. */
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
        long cpuMillis) {}
