package pintail.resourcemanager.classes;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;

/** A set of machines: those in {@code hosts}, or those whose name matches the regular expression {@code pattern}. */
public record Nodepool(
        String name,
        @Nullable String parent,
        List<String> hosts,
        @Nullable String pattern) {
    public boolean lists(NodeName node) {
        return hosts.contains(node.value()) || (pattern != null && node.value().matches(pattern));
    }
}
