package pintail.resourcemanager.round;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.units.Counts;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.Feasibility;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.Caution;
import pintail.resourcemanager.view.ClusterView;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Placement;
import pintail.resourcemanager.view.Share;

/**
 * One round of scheduling. Band by band, turns go first to work that has cleared room for itself, then to pools under
 * their guarantees, then to everyone by fair share. Work that is blocked gets its reason, and the turn passes on. What is left at the end is offered to frameworks. */
public final class Round {
    /** Bounds one commit. Applying the plan brings another round. */
    private static final int MOST_GRANTS = 1000;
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

    private final Rooms rooms;
    private final Ledger ledger;
    private final Fairness fairness;
    private final Holds holds;
    private final Placer placer;
    private final Explainer explainer;
    private final Shrinker shrinker;
    private final Leftovers leftovers;
    private final Feasibility feasibility;
    private final DriverLimit drivers;
    private final @Nullable WorkId explainedInFull;
    private final NavigableMap<WorkId, Contender> contenders = new TreeMap<>();
    private final List<Plan.Grant> grants = new ArrayList<>();
    private final SortedMap<WorkId, Wait> waits = new TreeMap<>();
    private final Set<WorkId> paused = new HashSet<>();
    private final Set<WorkId> blocked = new HashSet<>();
    private final List<WorkId> owed = new ArrayList<>();

    public Round(ClusterView view, Site site, Precedents precedents, Instant now, @Nullable WorkId explainedInFull) {
        Eligibility eligibility = new Eligibility(view.policy().classes());
        this.explainedInFull = explainedInFull;
        feasibility = new Feasibility(view.policy(), site, view.machines(), now);
        rooms = new Rooms(view, site, feasibility);
        ledger = new Ledger(rooms);
        fairness = new Fairness(rooms, eligibility, precedents, now);
        holds = new Holds(fairness, now);
        placer = new Placer(rooms, ledger, fairness, holds, eligibility, site);
        explainer = new Explainer(rooms, eligibility, placer);
        shrinker = new Shrinker(rooms, ledger, eligibility);

        leftovers = new Leftovers(rooms, ledger, fairness, placer, site);
        drivers = new DriverLimit(rooms.capacity());
        Map<List<String>, Party> parties = new HashMap<>();
        view.demands()
                .forEach(demand -> contenders.put(
                        demand.work(), contender(demand, view.policy().classes(), parties, now)));
        contenders
                .values()
                .forEach(contender -> contender.demand.caution().pauseAt(now).ifPresent(pause -> {
                    paused.add(contender.work());
                    block(contender, Wait.of(Wait.Kind.INITIALIZATION, pause.reason()));
                }));
        for (Share share : view.shares()) {
            Contender owner = contenders.get(share.id().work());
            if (!ledger.seat(share, owner).isWorker() && owner != null) {
                drivers.count(owner.demand);
            }
        }
    }

    private Contender contender(Demand demand, Classes classes, Map<List<String>, Party> parties, Instant now) {
        SchedulingClass schedulingClass =
                classes.find(demand.standing().schedulingClass()).orElse(NO_CLASS);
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
                        new Party(1, policy.precedenceOf(demand))),
                now);
    }

    /** {@code owedBefore} is what {@link #owed()} gave after the last round. */
    public Plan run(List<WorkId> owedBefore) {
        NavigableMap<Integer, List<Contender>> bands = new TreeMap<>();
        for (Contender contender : contenders.values()) {
            Optional<Wait> ban = feasibility.ban(contender.demand);
            ban.ifPresent(wait -> block(contender, wait));
            if (ban.isEmpty()) {
                if (!contender.demand.isFramework()) {
                    shrinker.shrink(contender);
                }
                bands.computeIfAbsent(contender.band(), band -> new ArrayList<>())
                        .add(contender);
            }
        }
        contenders.values().stream()
                .filter(job -> job.held > 0 && drivers.wantedBy(job.demand) != null && !paused.contains(job.work()))
                .forEach(this::replaceDriver);
        bands.forEach((band, members) -> {
            owedBefore.stream()
                    .map(contenders::get)
                    .filter(owner -> owner != null && owner.band() == band)
                    .forEach(this::repay);
            int deepest = members.stream()
                    .filter(this::wantsMore)
                    .mapToInt(member -> bid(member).entitlement())
                    .max()
                    .orElse(0);
            for (int depth = deepest; depth >= 0; depth--) {
                int least = depth;
                new Turns(members.stream().filter(this::wantsMore).toList(), fairness)
                        .giveAll(member -> takeTurn(member, least));
            }
        });
        bands.values().forEach(members -> grants.addAll(leftovers.offerTo(members, MOST_GRANTS - grants.size())));
        return new Plan(grants, ledger.evictions(), waits);
    }

    /** One entry for each turn that ended in a promise, in their order. */
    public List<WorkId> owed() {
        return owed;
    }

    /** Processes are useless without a driver, so a new one goes before all else, and may take the place of one of them. */
    private void replaceDriver(Contender job) {
        for (Seat seat : job.seatsByInvestment()) {
            if (seat.leaving) {
                continue;
            }
            int mark = ledger.mark();
            if (placeDriver(job)) {
                return;
            }
            ledger.rollBackTo(mark);
            ledger.release(seat, Plan.Cause.MISPLACED, "to make room for its job's new driver");
        }
    }

    private boolean placeDriver(Contender job) {
        if (!(placer.place(bid(job), Role.DRIVER) instanceof Placer.Placed driver)) {
            return false;
        }
        drivers.count(job.demand);
        job.served = true;
        if (driver.free()) {
            grants.add(new Plan.Grant(job.work(), List.of(driver.placement()), null));
        } else {
            block(job, Wait.of(Wait.Kind.PREEMPTION, "a process is leaving to make room for its new driver"));
        }
        return true;
    }

    private Bid bid(Contender contender) {
        return fairness.bid(contender, drivers.wantedBy(contender.demand), false);
    }

    private boolean wantsMore(Contender contender) {
        Demand.Appetite appetite = contender.demand.appetite();
        if (blocked.contains(contender.work())
                || (contender.demand.isFramework() && !contender.hasAsk())
                || contender.held >= appetite.usable()
                || grants.size() >= MOST_GRANTS) {
            return false;
        }
        if (contender.held + contender.leaving() + contender.nextProcesses() > appetite.limit()) {
            return block(
                    contender,
                    Wait.of(Wait.Kind.PROCESS_LIMIT, "it has its limit of " + Counts.of(appetite.limit(), "process")));
        }
        Caution.Cap cap = contender.demand.caution().cap();
        if (cap != null && contender.held + contender.leaving() >= cap.processes()) {
            return block(contender, Wait.of(Wait.Kind.INITIALIZATION, cap.reason()));
        }
        if (contender.held >= contender.growthCap() && appetite.start() != Demand.Start.QUICKLY) {
            return block(contender, initializing());
        }
        return drivers.obstacle(contender.demand)
                .map(wait -> block(contender, wait))
                .orElse(true);
    }

    private static Wait initializing() {
        return Wait.of(Wait.Kind.INITIALIZATION, "it gets more processes as those that it has finish initializing");
    }

    /** Returns false, for callers that say whether the contender goes on. A promise's reason stands. */
    private boolean block(Contender contender, Wait wait) {
        blocked.add(contender.work());
        waits.putIfAbsent(contender.work(), wait);
        return false;
    }

    /** Work gets the room that was cleared for it, whoever's turn it has become since. */
    private void repay(Contender contender) {
        int mark = ledger.mark();
        if (wantsMore(contender) && serve(fairness.bid(contender, drivers.wantedBy(contender.demand), true)) != null) {
            ledger.rollBackTo(mark);
        }
    }

    private boolean takeTurn(Contender contender, int leastEntitlement) {
        Bid bid = bid(contender);
        if (!wantsMore(contender) || bid.entitlement() < leastEntitlement) {
            return false;
        }
        int mark = ledger.mark();
        Placer.Blocked obstacle = serve(bid);
        if (obstacle == null) {
            return true;
        }
        Optional<Wait> never = bid.needy() || contender.demand.isFramework()
                ? feasibility.obstacle(contender.demand)
                : Optional.empty();
        Wait wait = never.orElseGet(
                () -> explainer.explain(contender, obstacle, contender.work().equals(explainedInFull)));
        ledger.rollBackTo(mark);
        if (bid.needy() && never.isEmpty() && !contender.asksForOffer()) {
            if (obstacle.budget() == null) {
                holds.holdNodes(bid, placer.offersTo(contender, Role.WORKER), offer -> placer.needOn(contender, offer));
            } else {
                holds.holdBudget(
                        bid,
                        obstacle.budget(),
                        obstacle.role() == Role.WORKER
                                ? obstacle.need()
                                : contender.demand.needs().each());
            }
        }
        waits.putIfAbsent(contender.work(), wait);
        return contender.passAsk() || block(contender, wait);
    }

    /** Grants or promises the whole bid, or says what is in the way, in which case the caller rolls the ledger back. */
    private Placer.@Nullable Blocked serve(Bid bid) {
        Contender contender = bid.contender();
        List<Placer.Placed> workers = new ArrayList<>();
        Placer.Placed driver = null;
        for (int index = 0; index < bid.processes() + (bid.driver() == null ? 0 : 1); index++) {
            Placer.Outcome outcome = placer.place(bid, index < bid.processes() ? Role.WORKER : Role.DRIVER);
            if (outcome instanceof Placer.Blocked obstacle) {
                return obstacle;
            } else if (index < bid.processes()) {
                workers.add((Placer.Placed) outcome);
            } else {
                driver = (Placer.Placed) outcome;
            }
        }
        // A driver need not wait for its job's room to be vacated, but no job process starts without one.
        List<Placement> granted = new ArrayList<>();
        boolean driven =
                driver == null ? !owed.contains(contender.work()) || contender.demand.driver() == null : driver.free();
        if (driver != null) {
            drivers.count(contender.demand);
            if (driven) {
                granted.add(driver.placement());
            }
        }
        boolean free = driven && workers.stream().allMatch(Placer.Placed::free);
        if (free && contender.held <= contender.growthCap()) {
            workers.forEach(worker -> granted.add(worker.placement()));
        } else {
            owed.add(contender.work());
            waits.putIfAbsent(
                    contender.work(),
                    free ? initializing() : Wait.of(Wait.Kind.PREEMPTION, "other work is leaving to make room for it"));
        }
        contender.served = true;
        if (!granted.isEmpty()) {
            grants.add(new Plan.Grant(
                    contender.work(),
                    granted,
                    contender.hasAsk() ? contender.ask().key() : null));
        }
        if (contender.hasAsk()) {
            contender.servedOnce();
        }
        return null;
    }
}
