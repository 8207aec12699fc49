package pintail.resourcemanager.view;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;

/** The scheduler's picture of the cluster: fed one change at a time, and indexed so that no change scans it. */
public final class ClusterView {
    private final SortedMap<NodeName, Machine> machines = new TreeMap<>();
    private final SortedMap<WorkId, Demand> demands = new TreeMap<>();
    private final NavigableMap<ShareId, Share> shares = new TreeMap<>();
    private final Map<NodeName, SortedMap<ShareId, Share>> sharesByNode = new HashMap<>();
    private final Map<NodeName, Resources> usedByNode = new HashMap<>();
    private Resources capacity = Resources.NONE;
    private long revision;

    public void put(Machine machine) {
        if (!machine.equals(machines.get(machine.name()))) {
            remove(machine.name());
            machines.put(machine.name(), machine);
            capacity = machine.up() ? capacity.plus(machine.capacity()) : capacity;
            revision++;
        }
    }

    public void remove(NodeName node) {
        Machine old = machines.remove(node);
        if (old != null) {
            capacity = old.up() ? capacity.minus(old.capacity()) : capacity;
            revision++;
        }
    }

    public void put(Demand demand) {
        if (!demand.equals(demands.put(demand.work(), demand))) {
            revision++;
        }
    }

    public void remove(WorkId work) {
        if (demands.remove(work) != null) {
            revision++;
        }
    }

    public void put(Share share) {
        Share old = shares.put(share.id(), share);
        sharesByNode.computeIfAbsent(share.node(), node -> new TreeMap<>()).put(share.id(), share);
        if (old == null) {
            usedByNode.merge(share.node(), share.resources(), Resources::plus);
        }
        if (old == null
                || old.leaving() != share.leaving()
                || old.activity().idle() != share.activity().idle()) {
            revision++;
        }
    }

    public void remove(ShareId id) {
        Share old = shares.remove(id);
        if (old != null) {
            requireNonNull(sharesByNode.get(old.node())).remove(id);
            usedByNode.merge(old.node(), old.resources(), Resources::minus);
            revision++;
        }
    }

    /** Rises with each change that could alter a plan. */
    public long revision() {
        return revision;
    }

    /** Of the machines that are up. */
    public Resources capacity() {
        return capacity;
    }

    public Collection<Machine> machines() {
        return machines.values();
    }

    public Collection<Demand> demands() {
        return demands.values();
    }

    public Collection<Share> shares() {
        return shares.values();
    }

    public Collection<Share> sharesOf(WorkId work) {
        return shares.subMap(new ShareId(work, 0), new ShareId(work, Integer.MAX_VALUE))
                .values();
    }

    public Collection<Share> sharesOn(NodeName node) {
        return sharesByNode.getOrDefault(node, Collections.emptySortedMap()).values();
    }

    public Resources freeOn(Machine machine) {
        return machine.capacity().minus(usedByNode.getOrDefault(machine.name(), Resources.NONE));
    }
}
