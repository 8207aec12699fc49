package pintail.resourcemanager;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.units.Counts;
import pintail.protocol.work.Role;
import pintail.resourcemanager.view.ClusterView;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Machine;
import pintail.resourcemanager.view.Share;

/**
 * One round of scheduling. The work with the smallest dominant share has the turn, and is offered each node's free
 * resources. If none will do, jobs that hold more than it would hold give up their least invested processes.
 */
public final class Scheduler {
    private static final int MOST_GRANTS = 1000;
    private static final int DRIVERS_OF_A_SMALL_CLUSTER = 4;

    private final ClusterView view;
    private final Map<WorkId, Demand> demands = new HashMap<>();
    private final List<UserName> driverOwners = new ArrayList<>();
    private final List<Plan.Grant> grants = new ArrayList<>();
    private final SortedMap<WorkId, String> waits = new TreeMap<>();
    private final Set<WorkId> admitted = new HashSet<>();
    private Draft draft = new Draft(new TreeMap<>(), new HashMap<>(), new TreeMap<>());

    /** The part of a round that is undone when only some of a grant's shares find room. */
    private record Draft(
            SortedMap<NodeName, Offer> offers, Map<WorkId, Integer> held, SortedMap<ShareId, Plan.Eviction> evictions) {
        Draft copy() {
            return new Draft(new TreeMap<>(offers), new HashMap<>(held), new TreeMap<>(evictions));
        }

        int heldBy(WorkId work) {
            return held.getOrDefault(work, 0);
        }

        void evict(Share share, @Nullable WorkId displacedBy) {
            evictions.put(share.id(), new Plan.Eviction(share.id(), displacedBy));
            held.merge(share.work(), -1, Integer::sum);
            offers.computeIfPresent(share.node(), (node, offer) -> offer.regaining(share.resources()));
        }
    }

    public static Plan plan(ClusterView view) {
        return new Scheduler(view).run();
    }

    private Scheduler(ClusterView view) {
        this.view = view;
        view.demands().forEach(demand -> demands.put(demand.work(), demand));
        view.machines().stream()
                .filter(Machine::up)
                .forEach(machine -> draft.offers.put(
                        machine.name(), new Offer(machine, view.freeOn(machine), view.freeOn(machine))));
        for (Share share : view.shares()) {
            if (share.leaving()) {
                draft.offers.computeIfPresent(share.node(), (node, offer) -> offer.regaining(share.resources()));
            } else if (share.role() == Role.DRIVER) {
                driverOwners.add(share.user());
            } else {
                draft.held.merge(share.work(), 1, Integer::sum);
            }
        }
    }

    private Plan run() {
        view.demands().forEach(this::releaseIdle);
        List<Demand> waiting = new ArrayList<>(view.demands());
        while (grants.size() < MOST_GRANTS) {
            waiting.removeIf(demand -> waits.containsKey(demand.work())
                    || draft.heldBy(demand.work()) >= demand.appetite().most());
            if (waiting.isEmpty()) {
                break;
            }
            serve(Collections.min(
                    waiting,
                    Comparator.comparingDouble((Demand demand) -> shareOf(demand))
                            .thenComparing(Demand::work)));
        }
        return new Plan(grants, List.copyOf(draft.evictions.values()), waits);
    }

    private void releaseIdle(Demand demand) {
        if (demand.preemptable() && !demand.appetite().mayGrow()) {
            evictable(view.sharesOf(demand.work()))
                    .filter(share -> share.activity().idle())
                    .limit(Math.max(
                            0, draft.heldBy(demand.work()) - demand.appetite().most()))
                    .toList()
                    .forEach(share -> draft.evict(share, null));
        }
    }

    private void serve(Demand demand) {
        Resources driver = admitted.contains(demand.work()) ? null : demand.driver();
        if (driver != null && !mayHaveDriver(demand.user(), driver)) {
            waits.put(demand.work(), "the cluster runs its limit of " + Counts.of(driverOwners.size(), "job driver"));
            return;
        }
        Draft before = draft.copy();
        List<Plan.Placement> placements = new ArrayList<>();
        int processes = Math.max(1, demand.appetite().least() - draft.heldBy(demand.work()));
        draft.held.merge(demand.work(), processes, Integer::sum);
        boolean ready = true;
        for (int index = 0; index < processes + (driver == null ? 0 : 1); index++) {
            Resources need = index < processes ? demand.each() : requireNonNull(driver);
            Offer offer = findRoom(demand, need);
            if (offer == null) {
                draft = before;
                waits.put(
                        demand.work(),
                        Feasibility.obstacle(demand, view.machines()).orElse("no node has " + need + " free"));
                return;
            }
            ready &= need.fitsIn(offer.now());
            draft.offers.put(offer.machine().name(), offer.taking(need));
            placements.add(new Plan.Placement(
                    index < processes ? Role.WORKER : Role.DRIVER,
                    offer.machine().name(),
                    need));
        }
        if (!ready) {
            waits.put(demand.work(), "other work is leaving to make room");
            return;
        }
        grants.add(new Plan.Grant(demand.work(), placements));
        if (driver != null) {
            admitted.add(demand.work());
            driverOwners.add(demand.user());
        }
    }

    private boolean mayHaveDriver(UserName user, Resources driver) {
        return !driverOwners.contains(user)
                || driverOwners.size()
                        < Math.max(DRIVERS_OF_A_SMALL_CLUSTER, view.capacity().memory() / 10 / driver.memory());
    }

    private @Nullable Offer findRoom(Demand demand, Resources need) {
        List<Offer> offers = draft.offers.values().stream()
                .filter(offer -> offer.machine().runsWorkOf(demand.user()))
                .sorted(Comparator.comparingDouble(offer -> offer.machine()
                        .capacity()
                        .minus(offer.now())
                        .dominantShareOf(offer.machine().capacity())))
                .toList();
        return offers.stream()
                .filter(offer -> need.fitsIn(offer.now()))
                .findFirst()
                .or(() -> offers.stream()
                        .filter(offer -> need.fitsIn(offer.soon()))
                        .findFirst())
                .or(() -> offers.stream()
                        .flatMap(offer -> clear(offer.machine().name(), demand, need).stream())
                        .findFirst())
                .orElse(null);
    }

    /** Evicts from the node until {@code need} fits, or else evicts nothing. */
    private Optional<Offer> clear(NodeName node, Demand asker, Resources need) {
        Draft before = draft.copy();
        for (Share share : evictable(view.sharesOn(node)).toList()) {
            Demand victim = demands.get(share.work());
            if (victim != null && victim.preemptable() && (!asker.preemptable() || shareOf(victim) > shareOf(asker))) {
                draft.evict(share, asker.work());
                Offer offer = requireNonNull(draft.offers.get(node));
                if (need.fitsIn(offer.soon())) {
                    return Optional.of(offer);
                }
            }
        }
        draft = before;
        return Optional.empty();
    }

    private Stream<Share> evictable(Collection<Share> shares) {
        return shares.stream()
                .filter(share ->
                        share.role() == Role.WORKER && !share.leaving() && !draft.evictions.containsKey(share.id()))
                .sorted(Comparator.comparing(Share::activity, Share.Activity.LEAST_INVESTED));
    }

    private double shareOf(Demand demand) {
        return demand.each().times(draft.heldBy(demand.work())).dominantShareOf(view.capacity());
    }
}
