package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;
import static pintail.resourcemanager.round.Contender.USER_LEVEL;

import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Resources;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Effort;
import pintail.resourcemanager.Site;
import pintail.resourcemanager.view.ClusterView;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Placement;
import pintail.resourcemanager.view.Share;

/** Finds room for one process: on offer now, about to be vacated, or cleared by preemption, in that order. */
final class Placer {
    private final Rooms rooms;
    private final Ledger ledger;
    private final Evictor evictor;
    private final Holds holds;
    private final Effort effort;
    private final long draw;
    private final Instant now;
    private final Site site;
    private final ClusterView view;

    sealed interface Outcome {}

    /** {@code free} is false while others have still to leave, and {@code awaited} is one that first finishes its items. */
    record Placed(
            Placement placement, boolean free, @Nullable Seat awaited) implements Outcome {}

    /**
     * No room was found.
     *
     * @param budget the room in the way, or null if it is the nodes
     * @param held the rooms that had space, but keep it for other work
     */
    record Blocked(Role role, Resources need, @Nullable Room budget, Set<Room> held) implements Outcome {}

    Placer(Board board, Fairness fairness, Holds holds, Instant now) {
        this.rooms = board.rooms;
        this.ledger = board.ledger;
        this.site = board.site;
        this.view = board.view;
        this.effort = board.effort;
        // Scattered, or a work that is called in every nth round could draw the same sample for ever.
        this.draw = new SplittableRandom(board.rounds).nextInt(Integer.MAX_VALUE);
        this.evictor = new Evictor(board, fairness, draw, now);
        this.holds = holds;
        this.now = now;
    }

    /** If it is blocked, the caller rolls the ledger back. */
    Outcome place(Bid bid, Role role) {
        if (role == Role.WORKER && bid.mayBorrow() && !bid.contender().takesWholeNodes()) {
            int mark = ledger.mark();
            if (placeAnywhere(bid, role) instanceof Placed placed && placed.free()) {
                return placed;
            }
            ledger.rollBackTo(mark);
            Optional<Outcome> borrowed = borrow(bid);
            if (borrowed.isPresent()) {
                return borrowed.get();
            }
        }
        return placeAnywhere(bid, role);
    }

    /** Places the process beside the work that submitted it, on that work's CPUs. The submitting share's node is tried first. */
    private Optional<Outcome> borrow(Bid bid) {
        Demand demand = bid.demand();
        Resources need = demand.needs().each();
        Choice choice = choiceOf(bid.contender(), Role.WORKER);
        Stream<Share> lenders = Stream.concat(
                demand.origins().stream().flatMap(origin -> view.share(origin).stream()),
                demand.origins().stream()
                        .flatMap(origin -> view.sharesOf(origin.work()).stream().limit(effort.seats())));
        for (Offer offer : lenders.map(share -> share.placement().node())
                .distinct()
                .flatMap(node -> rooms.nodes.offerOf(node).stream())
                .filter(offer -> choice.admits(offer) && offer.room().fitsWhenEmpty(need))
                .limit(effort.nodes())
                .toList()) {
            List<Placement.Loan> loans = Loans.available(demand, offer.room(), need.milliCpus());
            Optional<Outcome> placed = loans.isEmpty()
                    ? Optional.empty()
                    : accept(bid, placement(bid, Role.WORKER, offer, need, loans), new HashSet<>());
            if (placed.isPresent()) {
                return placed;
            }
        }
        return Optional.empty();
    }

    private Outcome placeAnywhere(Bid bid, Role role) {
        Contender asker = bid.contender();
        Resources least = role == Role.DRIVER
                ? requireNonNull(bid.driver())
                : asker.demand.needs().each();
        List<Room> budgets = rooms.budgets(asker.demand.user(), asker.pool(), role, asker.preemptable());
        for (Room budget : budgets) {
            if (!evictor.clear(bid, budget, least)) {
                return new Blocked(role, least, budget, Set.of());
            }
        }
        Choice choice = choiceOf(asker, role);
        Function<Offer, Resources> need = offer -> role == Role.DRIVER ? least : needOn(asker, offer);
        Set<Room> inTheWay = new LinkedHashSet<>();
        Set<Room> tried = new HashSet<>();
        while (tried.size() < Holds.MOST + effort.nodes()) {
            Optional<Offer> vacant = choice.best(
                            least,
                            true,
                            offer -> !tried.contains(offer.room())
                                    && offer.room().fitsNow(need.apply(offer)))
                    .or(() -> choice.best(
                            least,
                            false,
                            offer -> !tried.contains(offer.room())
                                    && offer.room().lastingShortage(need.apply(offer)) == null));
            if (vacant.isEmpty()) {
                break;
            }
            Optional<Outcome> placed = accept(bid, role, vacant.get(), need.apply(vacant.get()), inTheWay);
            if (placed.isPresent()) {
                return placed.get();
            }
            tried.add(vacant.get().room());
        }
        Optional<Outcome> placed = ledger.unclaimedOf(asker.demand.user()).limit(effort.nodes()).toList().stream()
                .flatMap(seat -> rooms.nodes.offerOf(seat.placement.node()).stream())
                .filter(offer -> choice.admits(offer) && evictor.clearsByItself(bid, offer.room(), need.apply(offer)))
                .findFirst()
                .flatMap(offer -> accept(bid, role, offer, need.apply(offer), inTheWay));
        if (placed.isPresent()) {
            return placed.get();
        }
        List<Offer> offers = choice.sample(least, effort.nodes(), draw + ledger.mark(), () -> nodesOfYielders(asker));
        placed = acceptFirst(bid, role, evictor.cheapestToClear(bid, offers, need), need, inTheWay);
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

    Choice choiceOf(Contender asker, Role role) {
        return new Choice(rooms.nodes, asker, role, now);
    }

    /** The same ones in each round, so that a node which is held gets the time to empty. */
    List<Offer> nodesToHold(Contender asker) {
        return choiceOf(asker, Role.WORKER)
                .sample(
                        asker.demand.needs().each(),
                        effort.nodes(),
                        asker.work().value(),
                        Stream::empty);
    }

    /** A sample of nodes could miss a user whose few shares should all go, so each of a sample of users adds one. */
    private Stream<Offer> nodesOfYielders(Contender asker) {
        long turn = draw + ledger.mark();
        return Stream.concat(
                        Stream.of(asker.parties.get(USER_LEVEL)),
                        ledger.yielders.sample(effort.nodes() / 4, turn).stream())
                .flatMap(user -> user.yielding.sample(1, turn).stream())
                .flatMap(seat -> rooms.nodes.offerOf(seat.placement.node()).stream());
    }

    Resources needOn(Contender asker, Offer offer) {
        Resources each = asker.demand.needs().each();
        return asker.takesWholeNodes() && site.onNode(each).fitsIn(offer.capacity())
                ? site.wholeNode(offer.capacity(), each)
                : each;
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

    private Optional<Outcome> accept(Bid bid, Role role, Offer offer, Resources need, Set<Room> inTheWay) {
        return accept(bid, placement(bid, role, offer, need, List.of()), inTheWay);
    }

    private static Placement placement(Bid bid, Role role, Offer offer, Resources need, List<Placement.Loan> loans) {
        Contender asker = bid.contender();
        return new Placement(role, offer.node(), need, asker.pool(), role == Role.WORKER && asker.preemptable(), loans);
    }

    /** Takes the place, or else changes nothing and notes the room that was in the way. */
    private Optional<Outcome> accept(Bid bid, Placement placement, Set<Room> inTheWay) {
        Contender asker = bid.contender();
        Resources need = placement.resources();
        List<Room> charged = rooms.of(asker.demand.user(), placement);
        Seat seat = new Seat(asker, placement, charged);
        int mark = ledger.mark();
        Optional<Room> obstacle = charged.stream()
                .filter(room -> !evictor.clear(
                        bid,
                        room,
                        placement.loans().isEmpty() ? need : need.minus(Loans.credit(seat, room, other -> true))))
                .findFirst();
        if (obstacle.isEmpty()) {
            boolean free = ledger.take(asker, placement);
            obstacle = charged.stream()
                    .filter(room -> (!holds.admitsNewest(room) && !bid.passesHolds())
                            || (!free && !room.awaited.isEmpty() && !evictor.hurry(bid, room, need)))
                    .findFirst();
            if (obstacle.isEmpty()) {
                return Optional.of(new Placed(placement, free, free ? null : awaitedFor(need, charged)));
            }
        }
        inTheWay.add(obstacle.get());
        ledger.rollBackTo(mark);
        return Optional.empty();
    }

    /** The latest of the awaited seats whose room the newest seat has taken, or null. */
    private @Nullable Seat awaitedFor(Resources need, List<Room> charged) {
        Seat awaited = null;
        for (Room room : charged) {
            if (!room.awaited.isEmpty() && room.dependsOnAwaited(need)) {
                ledger.promiseAwaited(room, need);
                awaited = room.awaited.get(room.awaited.size() - 1);
            }
        }
        return awaited;
    }
}
