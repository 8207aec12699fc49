package pintail.provisioner.hosts;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.orchestrator.map.CommitParticipant;
import pintail.orchestrator.map.OrMap;
import pintail.protocol.NodeName;

/**
 * Copies a host's attributes to the node of the same name. That happens in the commit that adds the node, so before any
 * work is placed on it.
 */
public final class NodeAttributes implements CommitParticipant {
    private final HostTable hosts;
    private final AttributeTable attributes;
    private boolean allStale;

    public NodeAttributes(HostTable hosts, AttributeTable attributes) {
        this.hosts = hosts;
        this.attributes = attributes;
    }

    @Override
    public void restore(OrMap map) {
        allStale = true;
    }

    @Override
    public Optional<Runnable> settle(OrMap map) {
        match(map, allStale ? map.nodes().keySet() : map.changedNodes());
        allStale = false;
        return Optional.empty();
    }

    public void match(OrMap map, Collection<NodeName> nodes) {
        for (NodeName name : List.copyOf(nodes)) {
            SortedMap<String, String> wanted = hosts.find(name)
                    .map(row -> attributes.forScheduling(row.host()))
                    .orElseGet(TreeMap::new);
            map.find(name)
                    .filter(node -> !node.overrides().provisioned().equals(wanted))
                    .ifPresent(node -> map.put(node.with(node.overrides().withProvisioned(wanted))));
        }
    }

    @Override
    public void publish() {}
}
