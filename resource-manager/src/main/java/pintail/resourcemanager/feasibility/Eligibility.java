package pintail.resourcemanager.feasibility;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Constraint;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.SchedulerNode;

/** Which nodes work may use at all, whatever is free on them. */
public final class Eligibility {
    private static final String ANOTHER_USERS = "its agent is not root and runs only its owner's work";

    private final Classes classes;
    private final Map<NodeName, List<String>> nodepools = new HashMap<>();

    public Eligibility(Classes classes) {
        this.classes = classes;
    }

    /** What rules the node out for the work's processes, or null. */
    public @Nullable String objection(Demand demand, SchedulingClass schedulingClass, SchedulerNode node) {
        if (!node.runsWorkOf(demand.user())) {
            return ANOTHER_USERS;
        }
        // Only work that can be made to leave may spill into a nodepool beneath its own.
        if (!isResident(schedulingClass, node)
                && !(schedulingClass.preemptable() && nodepoolsOf(node).contains(schedulingClass.nodepool()))) {
            return "not in nodepool " + schedulingClass.nodepool();
        }
        for (Constraint constraint : demand.needs().constraints()) {
            if (!constraint.admits(node.attributes().get(constraint.attribute()))) {
                return "fails constraint " + constraint;
            }
        }
        long gigabytes = demand.needs().each().memory() / Sizes.GIB;
        boolean sized =
                schedulingClass.kind() == SchedulingClass.Kind.RESERVE && schedulingClass.exactSize() && gigabytes > 0;
        return sized && node.capacity().memory() / Sizes.GIB != gigabytes
                ? "not the " + gigabytes + "G that class " + schedulingClass.name() + " insists on"
                : null;
    }

    /** What rules the node out for the job's driver, or null. */
    public @Nullable String objectionToDriver(Demand demand, SchedulerNode node) {
        if (!node.runsWorkOf(demand.user())) {
            return ANOTHER_USERS;
        }
        return classes.find(Classes.DRIVER_CLASS)
                .filter(drivers -> !nodepoolsOf(node).contains(drivers.nodepool()))
                .map(drivers -> "not in the drivers' nodepool " + drivers.nodepool())
                .orElse(null);
    }

    public boolean isResident(SchedulingClass schedulingClass, SchedulerNode node) {
        return nodepoolsOf(node).get(0).equals(schedulingClass.nodepool());
    }

    private List<String> nodepoolsOf(SchedulerNode node) {
        return nodepools.computeIfAbsent(node.name(), classes::nodepoolsOf);
    }
}
