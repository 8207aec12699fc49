package pintail.resourcemanager.round;

import java.time.Instant;
import java.util.Optional;
import pintail.protocol.api.Wait;
import pintail.resourcemanager.feasibility.Feasibility;
import pintail.resourcemanager.view.Demand;

/** Caches the answers of {@link Feasibility}, which may have to look at every node, until they could have changed. */
final class FeasibilityCache {
    private final Feasibility feasibility;
    private final long inventoryRevision;

    record Result(long inventoryRevision, Demand demand, Optional<Wait> obstacle) {}

    FeasibilityCache(SchedulerState state, Instant now) {
        feasibility = new Feasibility(state.view.policy(), state.settings, state.view.machines(), now);
        inventoryRevision = state.inventoryRevision;
    }

    Optional<Wait> rejection(Demand demand) {
        return feasibility.rejection(demand);
    }

    /** {@code demand} is the work's, or one of its asks. */
    Optional<Wait> obstacle(ScheduledWork work, Demand demand) {
        return rejection(demand).or(() -> {
            Result last = work.feasibility;
            if (last == null || last.inventoryRevision != inventoryRevision || !last.demand.equals(demand)) {
                last = new Result(inventoryRevision, demand, feasibility.obstacle(demand));
                work.feasibility = last;
            }
            return last.obstacle;
        });
    }
}
