package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import pintail.protocol.Resources;
import pintail.protocol.api.Wait;
import pintail.resourcemanager.Effort;

/** Keeps room for work that has nothing and does not fit, and lets in the later work that will not delay it. */
final class Holds {
    /** Of nodes. It bounds the cost of a round, and how much of a large cluster can be kept idle. */
    static final int MOST = 32;

    private final Fairness fairness;

    private final Instant now;
    private final int mostSeats;
    private final List<Room> kept = new ArrayList<>();
    private int made;

    private record Prospect(Room room, Hold hold, int processes, double missing) {}

    Holds(Fairness fairness, Instant now, Effort effort) {
        this.mostSeats = effort.seats();
        this.fairness = fairness;

        this.now = now;
    }

    /** {@code each} is what one process takes, which for a whole node is more than it asked for. */
    void holdBudget(Bid bid, Room room, Resources each) {
        Resources driver =
                room.kind == Wait.Kind.ALLOTMENT ? Resources.NONE : requireNonNullElse(bid.driver(), Resources.NONE);
        prospect(bid, room, each.times(bid.processes()).plus(driver), 0).ifPresent(this::keep);
    }

    /** Holds the nodes that will have room soonest, unless all of them together would not be enough. */
    void holdNodes(Bid bid, Supplier<List<Offer>> candidates, Function<Offer, Resources> each) {
        List<Offer> offers = made < MOST ? candidates.get() : List.of();
        int remaining = bid.processes();
        Resources driver = requireNonNullElse(bid.driver(), Resources.NONE);
        List<Room> held = new ArrayList<>();
        while (remaining > 0 && made < MOST) {
            List<Prospect> prospects = new ArrayList<>();
            for (Offer offer : offers) {
                Resources one = each.apply(offer);
                int count = (int) Math.min(remaining, one.timesIn(offer.room()::bound));
                Resources need = one.times(count);
                if (count > 0) {
                    prospect(
                                    bid,
                                    offer.room(),
                                    offer.room().fitsWhenEmpty(need.plus(driver)) ? need.plus(driver) : need,
                                    count)
                            .ifPresent(prospects::add);
                }
            }
            if (prospects.isEmpty()) {
                held.forEach(room -> room.hold = null);
                made -= held.size();
                return;
            }
            Prospect best = Collections.min(
                    prospects,
                    Comparator.comparing((Prospect one) -> one.hold().until()).thenComparingDouble(Prospect::missing));
            keep(best);
            made++;
            held.add(best.room());
            remaining -= best.processes();
            driver = Resources.NONE;
        }
    }

    private void keep(Prospect prospect) {
        prospect.room().hold = prospect.hold();
        kept.add(prospect.room());
    }

    /** Returns those who had a hold. */
    Set<Contender> releaseAll() {
        Set<Contender> holders = new HashSet<>();
        for (Room room : kept) {
            Optional.ofNullable(room.hold)
                    .ifPresent(hold -> holders.add(hold.bid().contender()));
            room.hold = null;
        }
        return holders;
    }

    /** Counts on the seats that the bid may preempt, and then on those that end first or, failing that, are oldest. */
    private Optional<Prospect> prospect(Bid bid, Room room, Resources need, int processes) {
        if (room.hold != null) {
            return Optional.empty();
        }
        Set<Seat> gone = new HashSet<>();
        List<Seat> blockers = new ArrayList<>();
        Predicate<Seat> preemptable = fairness.preemptableBy(bid);
        for (Seat seat : room.seats.sample(mostSeats, 0)) {
            if (preemptable.test(seat)) {
                gone.add(seat);
            } else if (!seat.leaving && !seat.work.equals(bid.contender().work())) {
                blockers.add(seat);
            }
        }
        Tally freed = new Tally();
        gone.forEach(seat -> freed.add(seat.resources(), 1));
        ToLongFunction<String> use = resource -> room.staying.get(resource) - freed.get(resource);
        double missing = need.amounts().entrySet().stream()
                .mapToDouble(amount ->
                        (double) (use.applyAsLong(amount.getKey()) + amount.getValue() - room.bound(amount.getKey()))
                                / amount.getValue())
                .max()
                .orElse(0);
        blockers.sort(Comparator.comparing((Seat seat) -> seat.end(now)).thenComparing(Seat.OLDEST_FIRST));
        Instant until = now;
        for (String lacking = room.shortage(need, use); lacking != null; lacking = room.shortage(need, use)) {
            String resource = lacking;
            Seat next = null;
            for (Iterator<Seat> each = blockers.iterator(); next == null && each.hasNext(); ) {
                Seat seat = each.next();
                if (seat.resources().get(resource) > 0) {
                    each.remove();
                    next = seat;
                }
            }
            if (next == null) {
                // The seats outside a sample will end too, at a time that is not known.
                return room.seats.all().size() > mostSeats && room.fitsWhenEmpty(need)
                        ? Optional.of(new Prospect(room, new Hold(bid, need, Instant.MAX, gone), processes, missing))
                        : Optional.empty();
            }
            gone.add(next);
            freed.add(next.resources(), 1);
            until = Collections.max(List.of(until, next.end(now)));
        }

        return Optional.of(new Prospect(room, new Hold(bid, need, until, gone), processes, missing));
    }

    private static long useWithout(Room room, Set<Seat> gone, String resource) {
        return room.staying.get(resource)
                - gone.stream()
                        .filter(seat -> !seat.leaving && room.seats.contains(seat))
                        .mapToLong(seat -> seat.resources().get(resource))
                        .sum();
    }

    /**
     * Whether the newest seat in the room delays nobody: it fits beside the held bid, ends before that can start, or can
     * be preempted for it.
     */
    boolean admitsNewest(Room room) {
        Hold hold = room.hold;
        if (hold == null) {
            return true;
        }
        Seat seat = room.seats.all().get(room.seats.all().size() - 1);
        Instant end = seat.end(now);
        if (fairness.mayPreempt(hold.bid(), seat)
                || (end.isBefore(Instant.MAX) && hold.until().isBefore(Instant.MAX) && !end.isAfter(hold.until()))) {
            hold.gone().add(seat);
            return true;
        }
        return seat.resources().amounts().keySet().stream()
                .allMatch(resource ->
                        useWithout(room, hold.gone(), resource) + hold.need().get(resource) <= room.bound(resource));
    }
}
