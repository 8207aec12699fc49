package pintail.resourcemanager;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.work.Role;

/**
 * What the scheduler proposes. The orchestrator checks each part again before it acts.
 *
 * @param waits why each work that wants more does not get it
 */
public record Plan(List<Grant> grants, List<Eviction> evictions, SortedMap<WorkId, String> waits) {

    /** Shares that are given all together or not at all. */
    public record Grant(WorkId work, List<Placement> placements) {}

    public record Placement(Role role, NodeName node, Resources resources) {}

    /** Takes a share back for {@code displacedBy}, or if that is null, because its own job has no use for it. */
    public record Eviction(ShareId share, @Nullable WorkId displacedBy) {}
}
