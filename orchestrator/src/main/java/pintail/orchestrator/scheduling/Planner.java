package pintail.orchestrator.scheduling;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.WorkId;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.Scheduler;
import pintail.resourcemanager.view.ClusterView;
import pintail.resourcemanager.view.Demand;

/** Keeps the resource manager's view in step with the OR map, and asks it for plans. It is for one thread. */
public final class Planner {
    private final ClusterView view = new ClusterView();
    private final Map<WorkId, Work> works = new HashMap<>();
    private final Demands demands;
    private long plannedRevision = -1;

    public Planner(Demands demands) {
        this.demands = demands;
    }

    public void take(Delta delta) {
        delta.nodes().forEach(view::put);
        delta.removed().nodes().forEach(view::remove);
        for (Work work : delta.works()) {
            works.put(work.id(), work);
            if (work.active()) {
                view.put(demands.of(work));
            } else {
                view.remove(work.id());
            }
        }
        for (WorkProcess process : delta.processes()) {
            if (process.live()) {
                view.put(Demands.shareOf(requireNonNull(works.get(process.id().work())), process));
            } else {
                view.remove(process.id());
            }
        }
        delta.removed().works().forEach(works::remove);
        if (delta.snapshot()) {
            forgetLastPlan();
        }
    }

    /** For a plan that never reached the map. */
    public void forgetLastPlan() {
        plannedRevision = -1;
    }

    /** Empty if there is nothing new to propose. Its waits are only those that changed. */
    public Optional<Plan> propose() {
        if (view.revision() == plannedRevision) {
            return Optional.empty();
        }
        plannedRevision = view.revision();
        Plan plan = Scheduler.plan(view);
        SortedMap<WorkId, String> changedWaits = new TreeMap<>();
        for (Demand demand : view.demands()) {
            String reason = plan.waits().getOrDefault(demand.work(), "");
            if (!reason.equals(requireNonNull(works.get(demand.work())).status().waiting())) {
                changedWaits.put(demand.work(), reason);
            }
        }
        return plan.grants().isEmpty() && plan.evictions().isEmpty() && changedWaits.isEmpty()
                ? Optional.empty()
                : Optional.of(new Plan(plan.grants(), plan.evictions(), changedWaits));
    }
}
