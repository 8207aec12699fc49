package pintail.resourcemanager.round;

import java.time.Instant;
import java.util.Optional;
import pintail.protocol.api.Wait;
import pintail.resourcemanager.feasibility.Feasibility;
import pintail.resourcemanager.view.Demand;

/** Asks {@link Feasibility}, which may have to look at every node, only when its answer could have changed. */
final class FeasibilityCache {
    private final Feasibility feasibility;
    private final long inventoryRevision;

    record Finding(long inventoryRevision, Demand demand, Optional<Wait> obstacle) {}

    FeasibilityCache(SchedulerState state, Instant now) {
        feasibility = new Feasibility(state.view.policy(), state.settings, state.view.machines(), now);
        inventoryRevision = state.inventoryRevision;
    }

    Optional<Wait> ban(Demand demand) {
        return feasibility.ban(demand);
    }

    /** {@code demand} is the contender's, or one of its asks. */
    Optional<Wait> obstacle(PendingWork work, Demand demand) {
        return ban(demand).or(() -> {
            Finding last = work.finding;
            if (last == null || last.inventoryRevision != inventoryRevision || !last.demand.equals(demand)) {
                last = new Finding(inventoryRevision, demand, feasibility.obstacle(demand));
                work.finding = last;
            }
            return last.obstacle;
        });
    }
}
