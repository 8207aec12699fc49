package pintail.resourcemanager.view;

import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.resourcemanager.Policy;

/** The scheduler's picture of the cluster, fed one change at a time. */
public final class ClusterView {
    private final SortedMap<NodeName, Machine> machines = new TreeMap<>();
    private final SortedMap<WorkId, Demand> demands = new TreeMap<>();
    private final SortedMap<ShareId, Share> shares = new TreeMap<>();
    private final Set<ShareId> vacated = new HashSet<>();
    private Policy policy = Policy.initial(Instant.EPOCH);
    private long revision;
    private long loadRevision;

    public void put(Policy changed) {
        policy = changed;
        reviseLoad(true);
    }

    public void put(Machine machine) {
        reviseLoad(!machine.equals(machines.put(machine.name(), machine)));
    }

    public void remove(NodeName node) {
        reviseLoad(machines.remove(node) != null);
    }

    public void put(Demand demand) {
        Demand old = demands.put(demand.work(), demand);
        revise(!demand.equals(old));
        reviseLoad(old == null
                || !old.standing().equals(demand.standing())
                || !old.needs().equals(demand.needs())
                || old.appetite().limit() != demand.appetite().limit());
    }

    public void remove(WorkId work) {
        reviseLoad(demands.remove(work) != null);
    }

    public void put(Share share) {
        Share old = shares.put(share.id(), share);
        revise(old == null
                || !old.placement().equals(share.placement())
                || old.leaving() != share.leaving()
                || old.activity().idle() != share.activity().idle()
                || old.activity().working() != share.activity().working());
    }

    public void remove(ShareId id) {
        Share old = shares.remove(id);
        Demand owner = demands.get(id.work());
        revise(old != null);
        if (old != null && !old.leaving() && !old.spare() && owner != null && owner.isFramework()) {
            vacated.add(id);
        }
    }

    /** The frameworks' shares that have gone since the last call, without first being seen to leave. */
    public Set<ShareId> takeVacated() {
        Set<ShareId> taken = Set.copyOf(vacated);
        vacated.clear();
        return taken;
    }

    private void reviseLoad(boolean changed) {
        loadRevision += changed ? 1 : 0;
        revise(changed);
    }

    private void revise(boolean changed) {
        revision += changed ? 1 : 0;
    }

    /** Rises with each change that could call for a new plan. */
    public long revision() {
        return revision;
    }

    /** Rises when work, nodes or the policy come, go or are changed by someone. */
    public long loadRevision() {
        return loadRevision;
    }

    public Policy policy() {
        return policy;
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
}
