package pintail.resourcemanager.round;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.units.Counts;
import pintail.resourcemanager.view.Demand;

/** Drivers may hold a tenth of the cluster's memory, though a small cluster may have four and each user one. */
final class DriverLimit {
    private static final int OF_A_SMALL_CLUSTER = 4;

    private final Set<UserName> owners = new HashSet<>();
    private final Set<WorkId> jobs = new HashSet<>();
    private final long memory;

    DriverLimit(Resources capacity) {
        this.memory = capacity.memory() / 10;
    }

    void count(WorkId job, UserName owner) {
        jobs.add(job);
        owners.add(owner);
    }

    /** The driver share that the demand has yet to be given, or null. */
    @Nullable
    Resources wantedBy(Demand demand) {
        return jobs.contains(demand.work()) ? null : demand.driver();
    }

    Optional<Wait> obstacle(Demand demand) {
        Resources driver = wantedBy(demand);
        if (driver == null
                || !owners.contains(demand.user())
                || jobs.size() < Math.max(OF_A_SMALL_CLUSTER, memory / driver.memory())) {
            return Optional.empty();
        }
        return Optional.of(Wait.of(
                Wait.Kind.DRIVER_LIMIT,
                "the cluster runs " + Counts.of(jobs.size(), "job") + ", as many as it keeps drivers for"));
    }
}
