package pintail.resourcemanager.pools;

import java.time.Instant;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import pintail.protocol.Resources;

/**
 * What a tree of pools is checked against.
 *
 * @param cluster every known node and the site's own resources, which stand for the root's quota and guarantee
 * @param smallestJob one driver and one process
 */
public record PoolValidationContext(Resources cluster, Resources smallestJob, Instant now) {

    /** The resources that every cluster has, if only at 0, and those that this one adds. */
    public SortedSet<String> resourceNames() {
        SortedSet<String> names = new TreeSet<>(cluster.amounts().keySet());
        names.addAll(List.of(Resources.MEMORY, Resources.CPUS, Resources.GPUS, Resources.DISK));
        return names;
    }
}
