package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Resources;
import pintail.protocol.api.Wait;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.Placement;

/** Finds room for one process: on offer now, about to be vacated, or cleared by preemption, in that order. */
final class Placer {
    private final Rooms rooms;
    private final Ledger ledger;
    private final Fairness fairness;
    private final Holds holds;
    private final Eligibility eligibility;
    private final Site site;
    private final Comparator<Seat> victimsFirst;

    sealed interface Outcome {}

    /** {@code free} is false while others have still to leave. */
    record Placed(Placement placement, boolean free) implements Outcome {}

    /**
     * No room was found.
     *
     * @param budget the room in the way, or null if it is the nodes
     * @param held the rooms that had space, but keep it for other work
     */
    record Blocked(Role role, Resources need, @Nullable Room budget, Set<Room> held) implements Outcome {}

    private record Clearance(Offer offer, List<Seat> victims) {}

    Placer(Rooms rooms, Ledger ledger, Fairness fairness, Holds holds, Eligibility eligibility, Site site) {
        this.rooms = rooms;
        this.ledger = ledger;
        this.fairness = fairness;
        this.holds = holds;
        this.eligibility = eligibility;
        this.site = site;
        this.victimsFirst = fairness.victimsFirst();
    }

    /** If it is blocked, the caller rolls the ledger back. */
    Outcome place(Bid bid, Role role) {
        Contender asker = bid.contender();
        Resources least = role == Role.DRIVER
                ? requireNonNull(bid.driver())
                : asker.demand.needs().each();
        List<Room> budgets = rooms.budgets(asker.demand.user(), asker.pool(), role, asker.preemptable());
        for (Room budget : budgets) {
            if (!clear(bid, budget, least, new ArrayList<>())) {
                return new Blocked(role, least, budget, Set.of());
            }
        }
        List<Offer> offers = offersTo(asker, role);
        Function<Offer, Resources> need = offer -> role == Role.DRIVER ? least : needOn(asker, offer);
        Set<Room> inTheWay = new LinkedHashSet<>();
        List<Offer> vacant = offers.stream()
                .filter(offer -> offer.room().lastingShortage(need.apply(offer)) == null)
                .sorted(Comparator.comparing(offer -> !offer.room().fitsNow(need.apply(offer))))
                .toList();
        Optional<Outcome> placed = acceptFirst(bid, role, vacant, need, inTheWay)
                .or(() -> acceptFirst(bid, role, cheapestToClear(bid, offers, need), need, inTheWay));
        if (placed.isPresent()) {
            return placed.get();
        }
        Room budget = budgets.stream().filter(inTheWay::contains).findFirst().orElse(null);
        inTheWay.removeIf(room -> room.hold == null);
        Resources wanted = offers.stream()
                .filter(offer -> budget != null && offer.room().fitsWhenEmpty(least))
                .map(need)
                .findFirst()
                .orElse(least);
        return new Blocked(role, wanted, budget, inTheWay);
    }

    /** The nodes that are in service and eligible, the best first. Work never avoids them all. */
    List<Offer> offersTo(Contender asker, Role role) {
        List<Offer> eligible = eligibleFor(asker, role);
        List<Offer> trusted = eligible.stream()
                .filter(offer -> !asker.avoided.containsKey(offer.node()))
                .sorted(Comparator.comparing(offer -> offer.machine().suspect()))
                .toList();
        return trusted.isEmpty() ? eligible : trusted;
    }

    private List<Offer> eligibleFor(Contender asker, Role role) {
        Predicate<Offer> suitsWorkers =
                offer -> eligibility.objection(asker.demand, asker.schedulingClass, offer.machine()) == null;
        Stream<Offer> up =
                rooms.offers().stream().filter(offer -> offer.machine().inService() && !asker.shuns(offer.node()));
        if (role == Role.DRIVER) {
            // Drivers cannot be moved, so they are kept together, which leaves other nodes whole.
            return up.filter(offer -> eligibility.objectionToDriver(asker.demand, offer.machine()) == null)
                    .sorted(Comparator.comparing((Offer offer) -> !suitsWorkers.test(offer))
                            .thenComparingLong(offer -> -offer.room().seats.stream()
                                    .filter(seat -> !seat.placement.preemptable())
                                    .count()))
                    .toList();
        }
        return up.filter(suitsWorkers)
                .sorted(Comparator.comparing(
                                (Offer offer) -> !eligibility.isResident(asker.schedulingClass, offer.machine()))
                        .thenComparingDouble(offer -> takesWholeNodes(asker)
                                ? offer.capacity().memory()
                                : asker.policy.distaste(offer.load())))
                .toList();
    }

    Resources needOn(Contender asker, Offer offer) {
        Resources each = asker.demand.needs().each();
        return takesWholeNodes(asker) && site.onNode(each).fitsIn(offer.capacity())
                ? site.wholeNode(offer.capacity(), each)
                : each;
    }

    private static boolean takesWholeNodes(Contender asker) {
        return asker.schedulingClass.kind() == SchedulingClass.Kind.RESERVE;
    }

    private Optional<Outcome> acceptFirst(
            Bid bid, Role role, List<Offer> offers, Function<Offer, Resources> need, Set<Room> inTheWay) {
        for (Offer offer : offers) {
            Optional<Outcome> placed = accept(bid, role, offer, need.apply(offer), inTheWay);
            if (placed.isPresent()) {
                return placed;
            }
        }
        return Optional.empty();
    }

    /** Takes the offer, or else changes nothing and notes the room that was in the way. */
    private Optional<Outcome> accept(Bid bid, Role role, Offer offer, Resources need, Set<Room> inTheWay) {
        Contender asker = bid.contender();
        Placement placement =
                new Placement(role, offer.node(), need, asker.pool(), role == Role.WORKER && asker.preemptable());
        List<Room> charged = rooms.of(asker.demand.user(), placement);
        int mark = ledger.mark();
        Optional<Room> obstacle = charged.stream()
                .filter(room -> !clear(bid, room, need, new ArrayList<>()))
                .findFirst();
        if (obstacle.isEmpty()) {
            boolean free = ledger.take(asker, placement);
            obstacle = charged.stream()
                    .filter(room -> !holds.admitsNewest(room) && !bid.passesHolds())
                    .findFirst();
            if (obstacle.isEmpty()) {
                return Optional.of(new Placed(placement, free));
            }
        }
        inTheWay.add(obstacle.get());
        ledger.rollBackTo(mark);
        return Optional.empty();
    }

    /** The nodes that could be cleared, first those whose last victim deserves it most, then with the fewest victims. */
    private List<Offer> cheapestToClear(Bid bid, List<Offer> offers, Function<Offer, Resources> need) {
        List<Clearance> clearances = new ArrayList<>();
        for (Offer offer : offers) {
            int mark = ledger.mark();
            List<Seat> victims = new ArrayList<>();
            if (offer.room().fitsWhenEmpty(need.apply(offer))
                    && clear(bid, offer.room(), need.apply(offer), victims)
                    && !victims.isEmpty()) {
                clearances.add(new Clearance(offer, victims));
            }
            ledger.rollBackTo(mark);
        }
        return clearances.stream()
                .sorted(Comparator.comparing(
                                (Clearance one) -> Collections.max(one.victims(), victimsFirst), victimsFirst)
                        .thenComparingInt(one -> one.victims().size()))
                .map(Clearance::offer)
                .toList();
    }

    /** Evicts until {@code need} will fit. If it returns false, the caller rolls the ledger back. */
    private boolean clear(Bid bid, Room room, Resources need, List<Seat> victims) {
        for (String lacking = room.lastingShortage(need); lacking != null; lacking = room.lastingShortage(need)) {
            String resource = lacking;
            List<Seat> helpful = room.seats.stream()
                    .filter(seat ->
                            seat.share != null && seat.resources().get(resource) > 0 && fairness.mayDisturb(bid, seat))
                    .toList();
            Optional<Seat> victim = helpful.stream()
                    .filter(seat -> fairness.mayPreempt(bid, seat))
                    .min(victimsFirst);
            if (victim.isPresent()) {
                ledger.preempt(victim.get(), "preempted", bid.demand());
            } else if (bid.needy() && room.kind == Wait.Kind.RESOURCES) {
                victim = helpful.stream()
                        .sorted(victimsFirst)
                        .filter(seat -> requireNonNull(seat.owner).demand.isJob() && move(seat, bid))
                        .findFirst();
            }
            if (victim.isEmpty()) {
                return false;
            }
            victims.add(victim.get());
        }
        return true;
    }

    /** Defragments: evicts a process that is within its fair share, if another node has room for it right now. */
    private boolean move(Seat seat, Bid bid) {
        Contender owner = requireNonNull(seat.owner);
        Optional<Offer> refuge = offersTo(owner, Role.WORKER).stream()
                .filter(offer -> !offer.node().equals(seat.placement.node())
                        && offer.room().hold == null
                        && offer.room().fitsNow(seat.resources()))
                .findFirst();
        refuge.ifPresent(offer -> {
            ledger.preempt(seat, "moved to make room", bid.demand());
            ledger.take(owner, new Placement(Role.WORKER, offer.node(), seat.resources(), seat.placement.pool(), true));
        });
        return refuge.isPresent();
    }
}
