package pintail.resourcemanager.round;

import static pintail.resourcemanager.round.Contender.JOB_LEVEL;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.units.Counts;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.Caution;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Placement;

/**
 * One round of scheduling. Band by band, turns go first to work that has cleared room for itself, then to pools under
 * their guarantees, then to everyone by fair share. Work that is blocked gets its reason, and the turn passes on. What is left at the end is offered to frameworks. */
final class Round {
    /**
     * These bound one commit, and applying the plan brings another round. A round that calls many contenders costs more,
     * so it may grant more, up to the most.
     */
    private static final int USUAL_GRANTS = 1000;

    private static final int MOST_GRANTS = 4000;

    private final Board board;
    private final Ledger ledger;
    private final Fairness fairness;
    private final Holds holds;
    private final Placer placer;
    private final Explainer explainer;
    private final Shrinker shrinker;
    private final Leftovers leftovers;
    private final Prospects prospects;
    private final Instant now;
    private final @Nullable WorkId explainedInFull;

    private final List<Plan.Grant> grants = new ArrayList<>();
    private final SortedMap<WorkId, Wait> waits = new TreeMap<>();
    private final Set<Contender> paused = new HashSet<>();
    private final Map<Contender, Obstacle> blocked = new HashMap<>();
    private final Set<Contender> served = new HashSet<>();
    private final Set<Contender> promised = new HashSet<>();

    /** Those whose turn had not come when the round was full. */
    private final Set<Contender> unreached = new HashSet<>();

    private final Set<Contender> victims = new LinkedHashSet<>();
    private final List<WorkId> owed = new ArrayList<>();
    private Set<Contender> holders = Set.of();
    private int allowed;
    private int granted;
    private int promises;

    Round(Board board, Precedents precedents, Instant now, @Nullable WorkId explainedInFull) {
        this.board = board;
        this.now = now;
        this.explainedInFull = explainedInFull;
        ledger = board.ledger;
        prospects = new Prospects(board, now);
        board.rooms.beginRound(
                contender -> prospects.obstacle(contender, contender.whole).isEmpty());
        fairness = new Fairness(board.rooms, board.eligibility, precedents, now);
        holds = new Holds(fairness, now, board.effort);
        placer = new Placer(board, fairness, holds, now);
        explainer = new Explainer(board, placer, now, explainedInFull != null);
        shrinker = new Shrinker(board.rooms, ledger, board.eligibility);
        leftovers = new Leftovers(board.rooms, ledger, fairness, placer, board.site);
    }

    /** Leaves the board as it found it. {@code owedBefore} is from the last round's outcome. */
    Board.Outcome run(List<Contender> called, List<WorkId> owedBefore) {
        allowed = Math.min(MOST_GRANTS, Math.max(USUAL_GRANTS, called.size()));
        try {
            giveTurns(called, owedBefore);
            List<Plan.Eviction> evictions = ledger.evictions();
            evictions.forEach(
                    eviction -> board.contender(eviction.share().work()).ifPresent(victims::add));
            ledger.awaited.forEach(seat -> victims.add(Objects.requireNonNull(seat.owner)));
            called.stream().filter(contender -> contender.served).forEach(served::add);
            return new Board.Outcome(
                    new Plan(grants, evictions, waits),
                    owed,
                    called.stream()
                            .filter(contender -> served.contains(contender) || !unreached.contains(contender))
                            .map(Contender::work)
                            .toList());
        } finally {
            ledger.rollBackTo(0);
            holders = holds.releaseAll();
            called.forEach(Contender::reset);
        }
    }

    Set<Contender> victims() {
        return victims;
    }

    boolean heldRoomFor(Contender contender) {
        return holders.contains(contender);
    }

    boolean hasServed(Contender contender) {
        return served.contains(contender);
    }

    Optional<Obstacle> obstacleOf(Contender contender) {
        return Optional.ofNullable(blocked.get(contender));
    }

    /** Whether it needs the next round too, whatever changes. */
    boolean isRestless(Contender contender) {
        return served.contains(contender)
                || unreached.contains(contender)
                || victims.contains(contender)
                || contender.whole.asks().stream().anyMatch(ask -> ask.kind() == Ask.Kind.SPARE)
                || contender
                        .whole
                        .caution()
                        .pauseAt(now)
                        .filter(pause -> pause.until().isBefore(Instant.MAX))
                        .isPresent();
    }

    double priceOf(Contender contender) {
        return fairness.priceOfNext(contender, JOB_LEVEL);
    }

    private void giveTurns(List<Contender> called, List<WorkId> owedBefore) {
        NavigableMap<Integer, List<Contender>> bands = new TreeMap<>();
        for (Contender contender : called) {
            contender.demand.caution().pauseAt(now).ifPresent(pause -> {
                paused.add(contender);
                block(contender, Wait.of(Wait.Kind.INITIALIZATION, pause.reason()));
            });
            Optional<Wait> ban = prospects.ban(contender.demand);
            ban.ifPresent(wait -> block(contender, wait));
            if (ban.isEmpty()) {
                if (!contender.demand.isFramework()) {
                    shrinker.shrink(contender);
                }
                bands.computeIfAbsent(contender.band(), band -> new ArrayList<>())
                        .add(contender);
            }
        }
        called.stream()
                .filter(job -> job.held > 0 && job.driverWanted() != null && !paused.contains(job))
                .forEach(this::replaceDriver);
        bands.forEach((band, members) -> {
            owedBefore.stream()
                    .flatMap(work -> board.contender(work).stream())
                    .filter(owner -> owner.band() == band)
                    .forEach(this::repay);
            int deepest = members.stream()
                    .filter(member -> !board.rooms.guarantors(member.pool()).isEmpty())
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
        bands.values()
                .forEach(members ->
                        grants.addAll(leftovers.offerTo(members, allowed - Math.max(granted, grants.size()))));
    }

    /** Processes are useless without a driver, so a new one goes before all else, and may take the place of one of them. */
    private void replaceDriver(Contender job) {
        for (Seat seat : Contender.byInvestment(job.seats.stream())) {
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

        job.served = true;
        if (driver.free()) {
            grants.add(new Plan.Grant(job.work(), List.of(driver.placement()), null));
        } else {
            block(job, Wait.of(Wait.Kind.PREEMPTION, "a process is leaving to make room for its new driver"));
        }
        return true;
    }

    Bid bid(Contender contender) {
        return fairness.bid(contender, contender.driverWanted(), false);
    }

    private boolean wantsMore(Contender contender) {
        Demand.Appetite appetite = contender.demand.appetite();
        if (blocked.containsKey(contender)
                || (contender.demand.isFramework() && !contender.hasAsk())
                || contender.held + contender.awaited >= appetite.usable()) {
            return false;
        }
        if (contender.held + contender.leaving + contender.nextProcesses() > appetite.limit()) {
            return block(
                    contender,
                    Wait.of(Wait.Kind.PROCESS_LIMIT, "it has its limit of " + Counts.of(appetite.limit(), "process")));
        }
        Caution.Cap cap = contender.demand.caution().cap();
        if (cap != null && contender.held + contender.leaving >= cap.processes()) {
            return block(contender, Wait.of(Wait.Kind.INITIALIZATION, cap.reason()));
        }
        boolean mayPromise = promises < board.effort.promises();
        if (contender.held >= contender.growthCap() && (appetite.start() != Demand.Start.QUICKLY || !mayPromise)) {
            return block(contender, initializing());
        }
        if (granted >= allowed || (!mayPromise && promised.contains(contender))) {
            unreached.add(contender);
            return false;
        }
        return ledger.drivers
                .obstacle(contender, board.rooms.capacity())
                .map(wait -> block(contender, wait, Obstacle.Common.DRIVER_LIMIT))
                .orElse(true);
    }

    private static Wait waitFor(Seat seat) {
        return Wait.of(
                Wait.Kind.PREEMPTION,
                "process " + Objects.requireNonNull(seat.share).id()
                        + " of the same user makes room when its running items end; a higher priority would stop them");
    }

    private static Wait initializing() {
        return Wait.of(Wait.Kind.INITIALIZATION, "it gets more processes as those that it has finish initializing");
    }

    private boolean block(Contender contender, Wait wait) {
        return block(contender, wait, Obstacle.Common.ITSELF);
    }

    /** Returns false, for callers that say whether the contender goes on. A promise's reason stands. */
    private boolean block(Contender contender, Wait wait, Obstacle obstacle) {
        blocked.putIfAbsent(contender, obstacle);
        waits.putIfAbsent(contender.work(), wait);
        return false;
    }

    /** Work gets the room that was cleared for it, whoever's turn it has become since. */
    private void repay(Contender contender) {
        int mark = ledger.mark();
        if (wantsMore(contender) && serve(fairness.bid(contender, contender.driverWanted(), true)) != null) {
            ledger.rollBackTo(mark);
        }
    }

    private boolean takeTurn(Contender contender, int leastEntitlement) {
        if (!wantsMore(contender)) {
            return false;
        }
        Bid bid = bid(contender);
        if (bid.entitlement() < leastEntitlement) {
            return false;
        }
        int mark = ledger.mark();
        Placer.Blocked obstacle = serve(bid);
        if (obstacle == null) {
            return true;
        }
        Optional<Wait> never = bid.needy() || contender.demand.isFramework()
                ? prospects.obstacle(contender, contender.demand)
                : Optional.empty();
        Wait wait = never.orElseGet(
                () -> explainer.explain(contender, obstacle, contender.work().equals(explainedInFull)));
        ledger.rollBackTo(mark);
        if (bid.needy() && never.isEmpty() && !contender.asksForOffer()) {
            if (obstacle.budget() == null) {
                holds.holdNodes(bid, () -> placer.nodesToHold(contender), offer -> placer.needOn(contender, offer));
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
        // A framework's asks may each have another obstacle, and any share that ends loosens the nodes.
        Obstacle cause = contender.whole.isFramework()
                ? Obstacle.Common.NODES
                : never.isPresent()
                        ? Obstacle.Common.INVENTORY
                        : Objects.<Obstacle>requireNonNullElse(obstacle.budget(), Obstacle.Common.NODES);
        return contender.passAsk() || block(contender, wait, cause);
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
        List<Placement> given = new ArrayList<>();
        boolean driven =
                driver == null ? !promised.contains(contender) || contender.demand.driver() == null : driver.free();
        if (driver != null && driven) {
            given.add(driver.placement());
        }
        boolean free = driven && workers.stream().allMatch(Placer.Placed::free);
        if (free && contender.held <= contender.growthCap()) {
            workers.forEach(worker -> given.add(worker.placement()));
        } else {
            Stream.concat(workers.stream(), Stream.ofNullable(driver))
                    .flatMap(placed -> Stream.ofNullable(placed.awaited()))
                    .findFirst()
                    .ifPresent(seat -> waits.putIfAbsent(contender.work(), waitFor(seat)));
            owed.add(contender.work());
            promised.add(contender);
            promises += workers.size();
            waits.putIfAbsent(
                    contender.work(),
                    free ? initializing() : Wait.of(Wait.Kind.PREEMPTION, "other work is leaving to make room for it"));
        }
        contender.served = true;
        if (!given.isEmpty()) {
            granted += given.size();
            grants.add(new Plan.Grant(
                    contender.work(),
                    given,
                    contender.hasAsk() ? contender.ask().key() : null));
        }
        if (contender.hasAsk()) {
            contender.servedOnce();
        }
        return null;
    }
}
