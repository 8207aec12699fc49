package pintail.orchestrator.map;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.resourcemanager.policy.Policy;
import pintail.resourcemanager.view.SchedulerNode;

/**
 * One numbered change of the OR map, with the new value of all that it touched.
 *
 * @param snapshot whether this is the whole map, so that anything not in it is gone
 */
public record Delta(
        long sequence,
        boolean snapshot,
        List<Work> works,
        List<WorkProcess> processes,
        List<SchedulerNode> nodes,
        @Nullable Policy policy,
        Removed removed) {

    /** Work leaves the map only once it is completed, and stays in the store. */
    public record Removed(List<WorkId> works, List<ShareId> processes, List<NodeName> nodes) {
        public static final Removed NOTHING = new Removed(List.of(), List.of(), List.of());
    }

    public boolean isEmpty() {
        return !snapshot
                && works.isEmpty()
                && processes.isEmpty()
                && nodes.isEmpty()
                && policy == null
                && removed.equals(Removed.NOTHING);
    }

    /** The work that changed, or one of whose processes did. */
    public SortedSet<WorkId> touchedWork() {
        SortedSet<WorkId> touched = new TreeSet<>();
        works.forEach(work -> touched.add(work.id()));
        processes.forEach(process -> touched.add(process.id().work()));
        return touched;
    }
}
