package pintail.orchestrator.supervisor;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.WorkId;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.resourcemanager.Plan;

/** The part of the state supervisor that takes the resource manager's plans. They were made from an older map. */
public final class PlanReports {
    private final StateAccounting accounting;
    private final CgroupSupervisor cgroups;
    private final ShareOrder.Stop drain;

    public PlanReports(StateAccounting accounting, CgroupSupervisor cgroups, Settings settings) {
        this.accounting = accounting;
        this.cgroups = cgroups;
        this.drain = new ShareOrder.Stop(ShareOrder.Manner.DRAIN, settings.duration(Setting.PREEMPTION_GRACE));
    }

    /** A reason in {@code plan.waits()} replaces the work's earlier one, and an empty one clears it. */
    public void take(OrMap map, Plan plan) {
        for (Plan.Eviction eviction : plan.evictions()) {
            map.find(eviction.share())
                    .ifPresent(process -> accounting.deallocate(map, process, deallocation(map, eviction)));
        }
        for (Plan.Grant grant : plan.grants()) {
            if (map.find(grant.work()).filter(Work::active).isPresent() && stillFits(map, grant)) {
                grant.placements().stream()
                        .sorted(Comparator.comparing(Plan.Placement::role))
                        .forEach(placement -> cgroups.allocate(map, grant.work(), placement));
                accounting.advance(map, grant.work());
            }
        }
        plan.waits()
                .forEach((id, reason) -> map.find(id)
                        .filter(Work::active)
                        .ifPresent(work -> map.note(work.with(work.status().withWaiting(reason)))));
    }

    private Deallocation deallocation(OrMap map, Plan.Eviction eviction) {
        WorkId asker = eviction.displacedBy();
        return asker == null
                ? new Deallocation(Deallocation.Cause.Voluntary, "no items left for it", drain)
                : new Deallocation(
                        Deallocation.Cause.Forced,
                        "preempted for " + map.find(asker).map(Work::title).orElse("work " + asker),
                        drain);
    }

    private static boolean stillFits(OrMap map, Plan.Grant grant) {
        Map<NodeName, Resources> needs = new HashMap<>();
        grant.placements().forEach(placement -> needs.merge(placement.node(), placement.resources(), Resources::plus));
        return needs.entrySet().stream()
                .allMatch(need -> map.find(need.getKey())
                        .filter(node -> node.up() && need.getValue().fitsIn(map.freeOn(node)))
                        .isPresent());
    }
}
