package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import pintail.protocol.Resources;
import pintail.protocol.api.Wait;
import pintail.protocol.work.Role;
import pintail.resourcemanager.Effort;
import pintail.resourcemanager.view.Placement;

/** Chooses the seats that must leave a room for a bid, and preempts or moves them. */
final class Evictor {
    private final Nodes nodes;
    private final Ledger ledger;
    private final Fairness fairness;
    private final Effort effort;
    private final long draw;
    private final Instant now;
    private final Comparator<Seat> victimsFirst;

    private record Clearance(Offer offer, List<Seat> victims) {}

    Evictor(Board board, Fairness fairness, long draw, Instant now) {
        this.nodes = board.rooms.nodes;
        this.ledger = board.ledger;
        this.effort = board.effort;
        this.fairness = fairness;
        this.draw = draw;
        this.now = now;
        this.victimsFirst = fairness.victimsFirst();
    }

    /** The nodes that could be cleared, first those whose last victim deserves it most, then with the fewest victims. */
    List<Offer> cheapestToClear(Bid bid, List<Offer> offers, Function<Offer, Resources> need) {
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
        Comparator<Seat> order = orderFor(bid);
        return clearances.stream()
                .sorted(Comparator.comparing((Clearance one) -> Collections.max(one.victims(), order), order)
                        .thenComparingInt(one -> one.victims().size()))
                .map(Clearance::offer)
                .toList();
    }

    /** A process that the bid would have to wait for goes first if it is retiring already, or each round would retire another. */
    private Comparator<Seat> orderFor(Bid bid) {
        return Comparator.comparing((Seat seat) -> !(seat.retiring() && bid.mustWaitFor(seat)))
                .thenComparing(victimsFirst);
    }

    /** Whether the user's retiring processes alone will leave enough of the room. */
    boolean clearsByItself(Bid bid, Room room, Resources need) {
        int mark = ledger.mark();
        List<Seat> victims = new ArrayList<>();
        boolean cleared = clear(bid, room, need, victims) && victims.stream().allMatch(Seat::retiring);
        ledger.rollBackTo(mark);
        return cleared;
    }

    /**
     * For a bid that has just taken {@code need} in the room. Others' patience must not shield a process from a bid that
     * need not wait for it, so those are preempted. If it returns false, the caller rolls the ledger back.
     */
    boolean hurry(Bid bid, Room room, Resources need) {
        while (room.dependsOnAwaited(need)) {
            Seat seat = room.awaited.stream()
                    .filter(one -> !bid.mustWaitFor(one))
                    .min(Seat.OLDEST_FIRST)
                    .orElse(null);
            if (seat == null) {
                return !bid.promised() || room.awaited.isEmpty();
            }
            ledger.stopAwaiting(seat);
            if (!fairness.mayPreempt(bid, seat)) {
                return false;
            }
            ledger.preempt(seat, "preempted", bid);
        }
        return true;
    }

    /** Evicts until {@code need} will fit. If it returns false, the caller rolls the ledger back. */
    boolean clear(Bid bid, Room room, Resources need) {
        return clear(bid, room, need, new ArrayList<>());
    }

    private boolean clear(Bid bid, Room room, Resources need, List<Seat> victims) {
        for (String lacking = room.lastingShortage(need); lacking != null; lacking = room.lastingShortage(need)) {
            String resource = lacking;
            List<Seat> seats = candidates(bid, room);
            Predicate<Seat> helpful = seat -> seat.share != null && Loans.freedBy(seat, room, resource) > 0;
            Optional<Seat> victim = seats.stream()
                    .filter(fairness.preemptableBy(bid))
                    .filter(helpful)
                    .min(orderFor(bid));
            if (victim.isPresent()) {
                ledger.preempt(victim.get(), "preempted", bid);
            } else if (bid.needy() && room.kind == Wait.Kind.RESOURCES) {
                victim = seats.stream()
                        .filter(helpful)
                        .filter(seat -> fairness.mayDisturb(bid, seat))
                        .filter(seat -> requireNonNull(seat.owner).demand.isJob()
                                && refugeFor(seat).isPresent())
                        .min(victimsFirst);
                victim.ifPresent(seat -> move(seat, bid));
            }
            if (victim.isEmpty()) {
                return false;
            }
            victims.add(victim.get());
        }
        return true;
    }

    /** A sample of a large room could miss the seats that retire for this bid. */
    private List<Seat> candidates(Bid bid, Room room) {
        List<Seat> sample = room.seats.sample(effort.seats(), draw + ledger.mark());
        return sample.size() == room.seats.all().size()
                ? sample
                : Stream.concat(
                                sample.stream(),
                                ledger.unclaimedOf(bid.demand().user())
                                        .filter(room.seats::contains)
                                        .limit(effort.seats()))
                        .toList();
    }

    /** Defragments: evicts a process that is within its fair share, for which another node has room right now. */
    private void move(Seat seat, Bid bid) {
        Offer refuge = refugeFor(seat).orElseThrow();
        ledger.preempt(seat, "moved to make room", bid);
        ledger.take(
                requireNonNull(seat.owner),
                new Placement(Role.WORKER, refuge.node(), seat.resources(), seat.placement.pool(), true));
    }

    private Optional<Offer> refugeFor(Seat seat) {
        return new Choice(nodes, requireNonNull(seat.owner), Role.WORKER, now)
                .best(
                        seat.resources(),
                        true,
                        offer -> !offer.node().equals(seat.placement.node())
                                && offer.room().hold == null
                                && offer.room().fitsNow(seat.resources()));
    }
}
