package pintail.resourcemanager.round;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import pintail.protocol.NodeName;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.api.Wait;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Feasibility;
import pintail.resourcemanager.Policy;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.view.ClusterView;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Machine;
import pintail.resourcemanager.view.Placement;

/** The rooms of one round, each made when it is first needed. */
final class Rooms {
    private final Policy policy;
    private final Site site;
    private final Room siteRoom;
    private final Resources capacity;
    private final Quota half;
    private final Set<UserName> usersWithWork = new HashSet<>();
    private final SortedMap<NodeName, Offer> nodes = new TreeMap<>();
    private final Map<PoolPath, List<Pool>> lineages = new HashMap<>();
    private final Map<PoolPath, Room> pools = new HashMap<>();
    private final Map<Charge, Room> userLimits = new HashMap<>();
    private final Map<Charge, List<Room>> budgets = new HashMap<>();
    private final Map<UserName, Room> allotments = new HashMap<>();

    private record Charge(UserName user, PoolPath pool) {}

    Rooms(ClusterView view, Site site, Feasibility feasibility) {
        this.policy = view.policy();
        this.site = site;
        this.siteRoom = new Room(Wait.Kind.SITE_RESOURCE, "the cluster's stock", site.resources());
        Resources total = Resources.NONE;
        for (Machine node : view.machines()) {
            Resources size = node.capacity();
            Room room = new Room(
                    Wait.Kind.RESOURCES,
                    node.name().value(),
                    resource -> site.resources().bounds().containsKey(resource) ? Room.UNBOUNDED : size.get(resource));
            nodes.put(node.name(), new Offer(node, size, room));
            total = node.inService() ? total.plus(size) : total;
        }
        this.capacity = site.onNode(total).plus(new Resources(site.resources().bounds()));
        SortedMap<String, Long> halves = new TreeMap<>(capacity.amounts());
        halves.replaceAll((resource, amount) -> (amount + 1) / 2);
        this.half = new Quota(halves);
        view.shares().stream()
                .filter(share ->
                        !share.leaving() && !share.spare() && share.placement().role() == Role.WORKER)
                .forEach(share -> usersWithWork.add(share.user()));
        List<Demand> demands =
                view.demands().stream().filter(demand -> !demand.isIdle()).toList();
        boolean stalemate = usersWithWork.isEmpty() && wouldStayIdle(demands, feasibility);
        for (Demand demand : stalemate ? List.<Demand>of() : demands) {
            if (!usersWithWork.contains(demand.user())
                    && feasibility.obstacle(demand).isEmpty()) {
                usersWithWork.add(demand.user());
            }
        }
    }

    /**
     * Whether holding users to half could leave an idle cluster so for good: all that waits is larger, or a larger job
     * has lost its processes and its driver may be in the others' way.
     */
    private boolean wouldStayIdle(Collection<Demand> demands, Feasibility feasibility) {
        return demands.stream()
                        .noneMatch(demand ->
                                isModest(demand) && feasibility.obstacle(demand).isEmpty())
                || demands.stream().anyMatch(demand -> demand.isJob() && demand.driver() == null && !isModest(demand));
    }

    /** Whether it can start even if its user is held to half. */
    private boolean isModest(Demand demand) {
        return policy.classes()
                .find(demand.standing().schedulingClass())
                .filter(found -> switch (found.kind()) {
                    case FAIR_SHARE -> true;
                    case FIXED_SHARE ->
                        half.allows(
                                demand.needs().each().times(demand.appetite().least()));
                    case RESERVE -> false;
                })
                .isPresent();
    }

    /** Of the nodes that are up, and of the site. */
    Resources capacity() {
        return capacity;
    }

    Collection<Offer> offers() {
        return nodes.values();
    }

    Optional<Offer> offerOf(NodeName node) {
        return Optional.ofNullable(nodes.get(node));
    }

    List<Pool> lineage(PoolPath pool) {
        return lineages.computeIfAbsent(pool, policy.pools()::lineage);
    }

    Room of(Pool pool) {
        return pools.computeIfAbsent(
                pool.path(), path -> new Room(Wait.Kind.QUOTA, "the quota of pool " + path, pool.quota()));
    }

    /** Every room that such a share is charged to. */
    List<Room> of(UserName user, Placement placement) {
        List<Room> rooms = new ArrayList<>(budgets(user, placement.pool(), placement.role(), placement.preemptable()));
        offerOf(placement.node()).ifPresent(offer -> rooms.add(offer.room()));
        return rooms;
    }

    /** The rooms other than its node, the narrowest first. */
    List<Room> budgets(UserName user, PoolPath pool, Role role, boolean preemptable) {
        List<Room> rooms = budgets.computeIfAbsent(new Charge(user, pool), this::poolBudgets);
        return role == Role.DRIVER || preemptable
                ? rooms
                : Stream.concat(Stream.of(allotments.computeIfAbsent(user, this::allotment)), rooms.stream())
                        .toList();
    }

    private List<Room> poolBudgets(Charge charge) {
        List<Room> rooms = new ArrayList<>(List.of(siteRoom));
        for (Pool pool : lineage(charge.pool())) {
            rooms.add(of(pool));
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

    private Room allotment(UserName user) {
        String name = "the allotment of " + user + " for work that cannot be preempted";
        boolean alone = usersWithWork.stream().allMatch(user::equals);
        return site.allotmentOf(user, policy.classes())
                .map(quota -> new Room(Wait.Kind.ALLOTMENT, name, quota))
                .orElseGet(() -> new Room(
                        Wait.Kind.ALLOTMENT,
                        name + " (half the cluster, while others have work)",
                        alone ? Quota.NONE : half));
    }
}
