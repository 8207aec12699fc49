package pintail.orchestrator.store;

import java.util.List;
import java.util.Set;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.WorkId;
import pintail.resourcemanager.policy.Policy;
import pintail.resourcemanager.view.SchedulerNode;

/** Loads and durably saves the OR map. */
public interface Store {
    record Loaded(
            List<Work> works, List<WorkProcess> processes, List<SchedulerNode> nodes, Policy policy, long lastWorkId) {}

    /** All unfinished work and the work in {@code also}, with its processes, and the nodes. */
    Loaded load(Set<WorkId> also);

    /** Refuses while a save is sure to fail. */
    void requireWritable();

    /** Returns once the changes, and the writes {@code alongside} them, are on disk. It throws if they may not be. */
    void save(Delta changes, long lastWorkId, Runnable alongside);
}
