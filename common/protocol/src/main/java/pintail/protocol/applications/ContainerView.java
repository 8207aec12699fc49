package pintail.protocol.applications;

import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.api.ResourcesView;

/**
 * A share as its application's master sees it.
 *
 * @param id its process number in the work
 * @param ask the id of the ask that it was granted for
 * @param name null until it is launched
 * @param exitStatus null until it has ended; negative unless its program exited by itself
 */
public record ContainerView(
        int id,
        String ask,
        int priority,
        NodeName node,
        @Nullable String rack,
        ResourcesView resources,
        @Nullable String name,
        @Nullable Integer exitStatus,
        String diagnostics) {
    public ContainerView launchedAs(String given) {
        return new ContainerView(id, ask, priority, node, rack, resources, given, exitStatus, diagnostics);
    }

    public ContainerView with(@Nullable Integer status, String why) {
        return new ContainerView(id, ask, priority, node, rack, resources, name, status, why);
    }
}
