package pintail.agent.enforce;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import pintail.transport.process.ProcessId;

/** A share whose processes are those of a cgroup with the {@code pids} controller, in either version. */
abstract class CgroupProcessGroup implements ProcessGroup {
    private final Path cgroup;

    CgroupProcessGroup(Path cgroup) {
        this.cgroup = cgroup;
    }

    @Override
    public List<ProcessId> members() {
        return Cgroups.members(cgroup);
    }

    @Override
    public boolean kill() throws IOException {
        return Cgroups.kill(cgroup);
    }
}
