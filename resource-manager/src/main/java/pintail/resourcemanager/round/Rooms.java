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
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.Policy;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.view.Placement;

/** The rooms under one policy, each made when it is first needed. */
final class Rooms {
    final Nodes nodes;
    final Allotments allotments;

    private final Policy policy;
    private final Site site;
    private final Room siteRoom;
    private final Map<PoolPath, List<Pool>> lineages = new HashMap<>();
    private final Map<PoolPath, List<Pool>> guarantors = new HashMap<>();
    private final Map<PoolPath, Room> pools = new HashMap<>();
    private final Map<Charge, Room> userLimits = new HashMap<>();
    private final Map<Charge, List<Room>> budgets = new HashMap<>();
    private Resources capacity = Resources.NONE;

    private record Charge(UserName user, PoolPath pool) {}

    Rooms(Policy policy, Site site, Eligibility eligibility) {
        this.policy = policy;
        this.site = site;
        siteRoom = new Room(Wait.Kind.SITE_RESOURCE, "the cluster's stock", site.resources());
        nodes = new Nodes(site, eligibility);
        allotments = new Allotments(policy, site);
    }

    void beginRound(Predicate<Contender> feasible) {
        capacity = site.onNode(nodes.inService())
                .plus(new Resources(site.resources().bounds()));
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

    Room of(Pool pool) {
        return pools.computeIfAbsent(
                pool.path(), path -> new Room(Wait.Kind.QUOTA, "the quota of pool " + path, pool.quota()));
    }

    /** Every room that such a share is charged to, its node last. */
    List<Room> of(UserName user, Placement placement) {
        List<Room> rooms = budgets(user, placement.pool(), placement.role(), placement.preemptable());
        rooms.add(nodes.roomOf(placement.node()));
        return rooms;
    }

    /** The rooms other than its node, the narrowest first. */
    List<Room> budgets(UserName user, PoolPath pool, Role role, boolean preemptable) {
        List<Room> shared = budgets.computeIfAbsent(new Charge(user, pool), this::poolBudgets);
        List<Room> rooms = new ArrayList<>(shared.size() + 2);
        if (role != Role.DRIVER && !preemptable) {
            rooms.add(allotments.roomOf(user));
        }
        rooms.addAll(shared);
        return rooms;
    }

    /** Leaves out those that bound nothing and guarantee nothing. */
    private List<Room> poolBudgets(Charge charge) {
        List<Room> rooms = new ArrayList<>(site.resources().isEmpty() ? List.of() : List.of(siteRoom));
        for (Pool pool : lineage(charge.pool())) {
            if (!pool.quota().isEmpty() || !pool.guarantee().isEmpty()) {
                rooms.add(of(pool));
            }
            Quota limit = pool.access().limitOf(charge.user());
            if (!limit.isEmpty()) {
                String name = "the limit of " + charge.user() + " in pool " + pool.path();
                rooms.add(userLimits.computeIfAbsent(
                        new Charge(charge.user(), pool.path()), key -> new Room(Wait.Kind.USER_LIMIT, name, limit)));
            }
        }
        Collections.reverse(rooms);
        return rooms;
    }
}
