package pintail.resourcemanager.view;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.api.Drain;
import pintail.protocol.node.Inventory;
import pintail.protocol.work.Constraint;

/**
 * A node as the scheduler sees it.
 *
 * @param failedLaunches in a row, of work that did start on another node
 */
public record SchedulerNode(
        NodeName name,
        Inventory inventory,
        boolean up,
        Overrides overrides,
        @Nullable Drain drain,
        int failedLaunches) {
    private static final int SUSPECT_LAUNCHES = 3;

    public SchedulerNode(NodeName name, Inventory inventory, boolean up, Overrides overrides) {
        this(name, inventory, up, overrides, null, 0);
    }

    /**
     * What an administrator has set in place of what the agent reports.
     *
     * @param provisioned the attributes from the node database, which give way to {@code attributes}
     */
    public record Overrides(
            SortedMap<String, String> attributes,
            SortedMap<String, Long> resources,
            SortedMap<String, String> provisioned) {
        public static final Overrides NONE =
                new Overrides(Collections.emptySortedMap(), Collections.emptySortedMap(), Collections.emptySortedMap());

        /** A stored row may lack {@code provisioned}. */
        public Overrides {
            provisioned = requireNonNullElse(provisioned, Collections.emptySortedMap());
        }

        public Overrides withProvisioned(SortedMap<String, String> inherited) {
            return new Overrides(attributes, resources, inherited);
        }
    }

    public Resources capacity() {
        Resources capacity = inventory.capacity();
        for (Map.Entry<String, Long> resource : overrides.resources().entrySet()) {
            capacity = capacity.with(resource.getKey(), resource.getValue());
        }
        return capacity;
    }

    public SortedMap<String, String> attributes() {
        SortedMap<String, String> attributes = new TreeMap<>(inventory.attributes());
        attributes.putAll(overrides.provisioned());
        attributes.putAll(overrides.attributes());
        attributes.put(Constraint.HOSTNAME, name.value());
        return attributes;
    }

    /** Why it keeps its shares and gets no more, or null if it is in service. */
    public @Nullable String outOfService() {
        return !up ? "down" : drain != null ? "drained" : inventory.fault().isEmpty() ? null : "faulty";
    }

    public boolean inService() {
        return outOfService() == null;
    }

    /** Whether it is offered only when no other node has room. */
    public boolean suspect() {
        return failedLaunches >= SUSPECT_LAUNCHES;
    }

    public SchedulerNode withUp(boolean isUp) {
        return new SchedulerNode(name, inventory, isUp, overrides, drain, failedLaunches);
    }

    public SchedulerNode with(Inventory reported) {
        return new SchedulerNode(name, reported, up, overrides, drain, failedLaunches);
    }

    public SchedulerNode with(Overrides changed) {
        return new SchedulerNode(name, inventory, up, changed, drain, failedLaunches);
    }

    public SchedulerNode withDrain(@Nullable Drain ordered) {
        return new SchedulerNode(name, inventory, up, overrides, ordered, failedLaunches);
    }

    public SchedulerNode withFailedLaunches(int count) {
        return new SchedulerNode(name, inventory, up, overrides, drain, count);
    }

    public boolean runsWorkOf(UserName user) {
        return inventory.onlyUser() == null || inventory.onlyUser().equals(user);
    }
}
