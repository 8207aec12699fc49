package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Effort;
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.ClusterView;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Machine;
import pintail.resourcemanager.view.Share;

/**
 * The view as rounds need it, kept up one change at a time. A round makes its moves here and takes them all back: they
 * come again as changes of the view, if the orchestrator makes them.
 */
public final class Board {
    /** For work whose class has been removed: it gets nothing more, and is the first to be preempted. */
    private static final SchedulingClass NO_CLASS = new SchedulingClass(
            "",
            SchedulingClass.Kind.FAIR_SHARE,
            Integer.MAX_VALUE,
            1,
            "",
            List.of(),
            new SchedulingClass.Growth(1, true),
            false);

    final ClusterView view;
    final Site site;
    final Effort effort;
    final Eligibility eligibility;
    final Rooms rooms;
    final Ledger ledger;

    /** Why the nodes of a large cluster have no room, as found since the last review. */
    final Map<Explainer.Question, Wait> verdicts = new HashMap<>();

    /** Rises when a node changes in a way that could make work feasible, or not. */
    long inventoryRevision;

    /** Moves the samples along. */
    long rounds;

    private final Waitlist waitlist;
    private final Map<WorkId, Contender> contenders = new HashMap<>();
    private final Map<ShareId, Seat> seats = new HashMap<>();
    private final Map<List<String>, Party> parties = new HashMap<>();

    /**
     * What a round came to.
     *
     * @param owed one entry for each turn that ended in a promise, in their order
     * @param judged the work that got its turn, or needed none
     */
    public record Outcome(Plan plan, List<WorkId> owed, List<WorkId> judged) {
        public static final Outcome NONE =
                new Outcome(new Plan(List.of(), List.of(), new TreeMap<>()), List.of(), List.of());
    }

    public Board(ClusterView view, Site site, Effort effort) {
        this.view = view;
        this.site = site;
        this.effort = effort;
        eligibility = new Eligibility(view.policy().classes());
        rooms = new Rooms(view.policy(), site, eligibility);
        ledger = new Ledger(rooms);
        waitlist = new Waitlist(effort);
        var unused = view.takeChanges();
        view.machines().forEach(node -> follow(node.name()));
        view.demands().forEach(demand -> follow(demand.work()));
        view.shares().forEach(share -> follow(share.id()));
    }

    public boolean shows(ClusterView other) {
        return view == other;
    }

    /** Returns false if the policy has changed, which calls for a new board. */
    public boolean catchUp() {
        ClusterView.Changes changes = view.takeChanges();
        if (!changes.policy()) {
            changes.nodes().forEach(this::follow);
            changes.works().forEach(this::follow);
            changes.shares().forEach(this::follow);
        }
        return !changes.policy();
    }

    private void follow(NodeName name) {
        Machine old = rooms.nodes.offerOf(name).map(Offer::machine).orElse(null);
        Machine node = view.machine(name).orElse(null);
        rooms.nodes.set(name, node);
        waitlist.loosen(Obstacle.Common.NODES);
        waitlist.loosen(Obstacle.Common.DRIVER_LIMIT);
        if (old == null
                || node == null
                || !old.inventory().equals(node.inventory())
                || !old.overrides().equals(node.overrides())) {
            inventoryRevision++;
            waitlist.loosen(Obstacle.Common.INVENTORY);
            rooms.nodes.roomOf(name).seats.all().forEach(this::doubt);
        }
    }

    private void follow(WorkId work) {
        Contender old = contenders.get(work);
        Demand demand = view.demand(work).orElse(null);
        if (old != null
                && demand != null
                && old.whole.user().equals(demand.user())
                && old.whole.isJob() == demand.isJob()
                && old.whole.standing().equals(demand.standing())
                && old.whole.needs().equals(demand.needs())) {
            if (!old.isUnmovedBy(demand)) {
                waitlist.wake(old);
            }
            old.whole = demand;
            old.reset();
            return;
        }
        if (old != null) {
            contenders.remove(work);
            rooms.allotments.remove(old);
        }
        if (demand != null) {
            Contender contender = contenderFor(demand);
            contenders.put(work, contender);
            rooms.allotments.add(contender);
            waitlist.wake(contender);
        }
        view.sharesOf(work).forEach(share -> follow(share.id()));
        if (old != null) {
            List.copyOf(old.seats)
                    .forEach(seat -> follow(requireNonNull(seat.share).id()));
            waitlist.remove(old);
            // It may have been holding room.
            wantedBy(old).forEach(waitlist::loosen);
        }
    }

    private Contender contenderFor(Demand demand) {
        SchedulingClass schedulingClass = view.policy()
                .classes()
                .find(demand.standing().schedulingClass())
                .orElse(NO_CLASS);
        PoolPolicy policy = PoolPolicy.of(rooms.lineage(demand.standing().pool()));
        return new Contender(
                demand,
                schedulingClass,
                policy,
                List.of(
                        parties.computeIfAbsent(
                                List.of(schedulingClass.name()), key -> new Party(schedulingClass.weight(), 0)),
                        parties.computeIfAbsent(
                                List.of(schedulingClass.name(), policy.partyOf(demand)), key -> new Party(1, 0)),
                        new Party(1, policy.precedenceOf(demand))));
    }

    private void follow(ShareId id) {
        Share share = view.share(id).orElse(null);
        Contender owner = contenders.get(id.work());
        Seat old = seats.get(id);
        if (old != null && share != null && old.owner == owner && !share.movedSince(requireNonNull(old.share))) {
            if (owner != null && share.activity().differsInKindFrom(old.activity())) {
                waitlist.wake(owner);
            }
            ledger.update(old, share);
            return;
        }
        if (old != null) {
            seats.remove(id);
            ledger.unseat(old);
            old.rooms.forEach(waitlist::loosen);
            waitlist.loosen(Obstacle.Common.NODES);
            if (!old.isWorker()) {
                waitlist.loosen(Obstacle.Common.DRIVER_LIMIT);
            }
        }
        if (share != null) {
            Seat seat = ledger.seat(share, owner);
            seats.put(id, seat);
            doubt(seat);
        } else if (owner != null) {
            waitlist.wake(owner);
        }
    }

    private void doubt(Seat seat) {
        if (seat.owner != null) {
            if (seat.isWorker()) {
                seat.owner.unchecked.add(seat);
            }
            waitlist.wake(seat.owner);
        }
    }

    private List<Obstacle> wantedBy(Contender contender) {
        List<Obstacle> obstacles = new ArrayList<>(
                rooms.budgets(contender.demand.user(), contender.pool(), Role.WORKER, contender.preemptable()));
        obstacles.add(Obstacle.Common.NODES);
        if (contender.driverWanted() != null) {
            obstacles.add(Obstacle.Common.DRIVER_LIMIT);
        }
        return obstacles;
    }

    Optional<Contender> contender(WorkId work) {
        return Optional.ofNullable(contenders.get(work));
    }

    /** See {@link Waitlist#review}. */
    public boolean review() {
        verdicts.clear();
        return waitlist.review();
    }

    public Outcome play(Precedents precedents, List<WorkId> owed, Instant now) {
        return run(precedents, owed, now, null);
    }

    public Plan rehearse(Precedents precedents, List<WorkId> owed, Instant now, WorkId explained) {
        return run(precedents, owed, now, explained).plan();
    }

    private Outcome run(Precedents precedents, List<WorkId> owed, Instant now, @Nullable WorkId explained) {
        Round round = new Round(this, precedents, now, explained);
        Waitlist.Call call = waitlist
        .new Call(
                contender -> contender.isHungry() ? wantedBy(contender) : List.of(),
                round::bid,
                Optional.ofNullable(explained).flatMap(this::contender));
        while (true) {
            List<Contender> called = call.called();
            Outcome outcome = round.run(called, owed);
            if (call.widen(round)) {
                round = new Round(this, precedents, now, explained);
            } else {
                if (explained == null) {
                    call.close(round);
                    settle(called, round);
                }
                return outcome;
            }
        }
    }

    private void settle(List<Contender> called, Round round) {
        rounds++;
        for (Contender contender : called) {
            Optional<Obstacle> obstacle = round.obstacleOf(contender);
            // A hold lasts one round, so its holder must be called to the next.
            if (round.isRestless(contender)
                    || (round.heldRoomFor(contender)
                            && obstacle.filter(waitlist::isCrowded).isPresent())) {
                waitlist.wake(contender);
            } else if (obstacle.isPresent()) {
                waitlist.park(contender, obstacle.get(), round.priceOf(contender));
            } else {
                waitlist.remove(contender);
            }
        }
    }
}
