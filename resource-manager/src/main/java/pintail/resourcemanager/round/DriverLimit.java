package pintail.resourcemanager.round;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.units.Counts;
import pintail.resourcemanager.view.Demand;

/** Drivers may hold a tenth of the cluster's memory, though a small cluster may have four, and each user one in each class and pool, so that it can claim its share. */
final class DriverLimit {
    private static final int OF_A_SMALL_CLUSTER = 4;

    private final Set<Owner> owners = new HashSet<>();
    private final Set<WorkId> jobs = new HashSet<>();
    private final long memory;

    private record Owner(UserName user, String schedulingClass, PoolPath pool) {
        Owner(Demand job) {
            this(job.user(), job.standing().schedulingClass(), job.standing().pool());
        }
    }

    DriverLimit(Resources capacity) {
        this.memory = capacity.memory() / 10;
    }

    void count(Demand job) {
        jobs.add(job.work());
        owners.add(new Owner(job));
    }

    /** The driver share that the demand has yet to be given, or null. */
    @Nullable
    Resources wantedBy(Demand demand) {
        return jobs.contains(demand.work()) ? null : demand.driver();
    }

    Optional<Wait> obstacle(Demand demand) {
        Resources driver = wantedBy(demand);
        if (driver == null
                || !owners.contains(new Owner(demand))
                || jobs.size() < Math.max(OF_A_SMALL_CLUSTER, memory / driver.memory())) {
            return Optional.empty();
        }
        return Optional.of(Wait.of(
                Wait.Kind.DRIVER_LIMIT,
                "the cluster runs " + Counts.of(jobs.size(), "job") + ", as many as it keeps drivers for"));
    }
}
