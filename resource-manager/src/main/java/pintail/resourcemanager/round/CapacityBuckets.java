package pintail.resourcemanager.round;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.api.Wait;
import pintail.protocol.work.Role;
import pintail.resourcemanager.feasibility.Eligibility;
import pintail.resourcemanager.policy.Policy;
import pintail.resourcemanager.policy.SchedulerSettings;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.view.Placement;

/** Finds the buckets that a share is charged to under one policy. Each is made when it is first needed. */
final class CapacityBuckets {
    final NodeIndex nodes;
    final Allotments allotments;

    private final Policy policy;
    private final SchedulerSettings settings;
    private final CapacityBucket siteBucket;
    private final Map<PoolPath, List<Pool>> lineages = new HashMap<>();
    private final Map<PoolPath, List<Pool>> guarantors = new HashMap<>();
    private final Map<PoolPath, CapacityBucket> pools = new HashMap<>();
    private final Map<Charge, CapacityBucket> userLimits = new HashMap<>();
    private final Map<Charge, List<CapacityBucket>> budgets = new HashMap<>();
    private Resources capacity = Resources.NONE;

    private record Charge(UserName user, PoolPath pool) {}

    CapacityBuckets(Policy policy, SchedulerSettings settings, Eligibility eligibility) {
        this.policy = policy;
        this.settings = settings;
        siteBucket = new CapacityBucket(Wait.Kind.SITE_RESOURCE, "the cluster's stock", settings.resources());
        nodes = new NodeIndex(settings, eligibility);
        allotments = new Allotments(policy, settings);
    }

    void beginRound(Predicate<ScheduledWork> feasible) {
        capacity = settings.onNode(nodes.inService())
                .plus(new Resources(settings.resources().bounds()));
        allotments.beginRound(capacity, feasible);
    }

    /** Of the nodes that are up, and of the site. */
    Resources capacity() {
        return capacity;
    }

    List<Pool> lineage(PoolPath pool) {
        return lineages.computeIfAbsent(pool, policy.pools()::lineage);
    }

    /** The pools of its lineage that have a guarantee. */
    List<Pool> guarantors(PoolPath pool) {
        return guarantors.computeIfAbsent(
                pool,
                path -> lineage(path).stream()
                        .filter(above -> !above.guarantee().isEmpty())
                        .toList());
    }

    CapacityBucket of(Pool pool) {
        return pools.computeIfAbsent(
                pool.path(), path -> new CapacityBucket(Wait.Kind.QUOTA, "the quota of pool " + path, pool.quota()));
    }

    /** Every bucket that such a share is charged to, its node last. */
    List<CapacityBucket> of(UserName user, Placement placement) {
        List<CapacityBucket> buckets = budgets(user, placement.pool(), placement.role(), placement.preemptable());
        buckets.add(nodes.bucketOf(placement.node()));
        return buckets;
    }

    /** The buckets other than its node, the narrowest first. */
    List<CapacityBucket> budgets(UserName user, PoolPath pool, Role role, boolean preemptable) {
        List<CapacityBucket> shared = budgets.computeIfAbsent(new Charge(user, pool), this::poolBudgets);
        List<CapacityBucket> buckets = new ArrayList<>(shared.size() + 2);
        if (role != Role.DRIVER && !preemptable) {
            buckets.add(allotments.bucketOf(user));
        }
        buckets.addAll(shared);
        return buckets;
    }

    /** Leaves out those that bound nothing and guarantee nothing. */
    private List<CapacityBucket> poolBudgets(Charge charge) {
        List<CapacityBucket> buckets =
                new ArrayList<>(settings.resources().isEmpty() ? List.of() : List.of(siteBucket));
        for (Pool pool : lineage(charge.pool())) {
            if (!pool.quota().isEmpty() || !pool.guarantee().isEmpty()) {
                buckets.add(of(pool));
            }
            Quota limit = pool.access().limitOf(charge.user());
            if (!limit.isEmpty()) {
                String name = "the limit of " + charge.user() + " in pool " + pool.path();
                buckets.add(userLimits.computeIfAbsent(
                        new Charge(charge.user(), pool.path()),
                        key -> new CapacityBucket(Wait.Kind.USER_LIMIT, name, limit)));
            }
        }
        Collections.reverse(buckets);
        return buckets;
    }
}
