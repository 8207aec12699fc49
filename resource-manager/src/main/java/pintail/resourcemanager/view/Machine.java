package pintail.resourcemanager.view;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.node.Inventory;
import pintail.protocol.work.Constraint;

/** A node as the scheduler sees it. One that is not {@code up} keeps its shares and gets no more. */
public record Machine(NodeName name, Inventory inventory, boolean up, Overrides overrides) {

    /** What an administrator has set in place of what the agent reports. */
    public record Overrides(SortedMap<String, String> attributes, SortedMap<String, Long> resources) {
        public static final Overrides NONE = new Overrides(Collections.emptySortedMap(), Collections.emptySortedMap());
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
        attributes.putAll(overrides.attributes());
        attributes.put(Constraint.HOSTNAME, name.value());
        return attributes;
    }

    public Machine withUp(boolean isUp) {
        return new Machine(name, inventory, isUp, overrides);
    }

    public boolean runsWorkOf(UserName user) {
        return inventory.onlyUser() == null || inventory.onlyUser().equals(user);
    }
}
