package pintail.agent.enforce;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import pintail.protocol.node.Launch;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessTree;

/** Identifies a share that has no cgroup. Its processes carry {@code mark} in their environment. */
@JsonTypeName("polling")
record PolledHandle(UUID mark) implements IsolationHandle {
    private static final String VARIABLE = "DUCC_SHARE_MARK";

    @Override
    public void create(Launch.Limits limits) {}

    @Override
    public List<Path> joinFiles() {
        return List.of();
    }

    @Override
    public Map<String, String> marks() {
        return Map.of(VARIABLE, mark.toString());
    }

    @Override
    public ProcessGroup open(ProcessId supervisor, long memoryLimit) {
        return new PolledProcessGroup(new ProcessTree(supervisor, VARIABLE + "=" + mark), memoryLimit);
    }

    @Override
    public boolean remove() {
        return true;
    }
}
