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
import pintail.resourcemanager.policy.SamplingLimits;

/** Keeps room for work that has nothing and does not fit, and lets in the later work that will not delay it. */
final class BackfillReservations {
    /** Of nodes. It bounds the cost of a round, and how much of a large cluster can be kept idle. */
    static final int MAX_RESERVATIONS = 32;

    private final Fairness fairness;

    private final Instant now;
    private final int maxSeats;
    private final List<CapacityBucket> kept = new ArrayList<>();
    private int made;

    private record Prospect(CapacityBucket bucket, BackfillReservation reservation, int processes, double missing) {}

    BackfillReservations(Fairness fairness, Instant now, SamplingLimits sampling) {
        this.maxSeats = sampling.seats();
        this.fairness = fairness;

        this.now = now;
    }

    /** {@code each} is what one process takes, which for a whole node is more than it asked for. */
    void holdBudget(PlacementRequest request, CapacityBucket bucket, Resources each) {
        Resources driver = bucket.kind == Wait.Kind.ALLOTMENT
                ? Resources.NONE
                : requireNonNullElse(request.driver(), Resources.NONE);
        prospect(request, bucket, each.times(request.processes()).plus(driver), 0)
                .ifPresent(this::keep);
    }

    /** Holds the nodes that will have room soonest, unless all of them together would not be enough. */
    void holdNodes(
            PlacementRequest request, Supplier<List<NodeCapacity>> candidates, Function<NodeCapacity, Resources> each) {
        List<NodeCapacity> capacitys = made < MAX_RESERVATIONS ? candidates.get() : List.of();
        int remaining = request.processes();
        Resources driver = requireNonNullElse(request.driver(), Resources.NONE);
        List<CapacityBucket> held = new ArrayList<>();
        while (remaining > 0 && made < MAX_RESERVATIONS) {
            List<Prospect> prospects = new ArrayList<>();
            for (NodeCapacity capacity : capacitys) {
                Resources one = each.apply(capacity);
                int count = (int) Math.min(remaining, one.timesIn(capacity.bucket()::bound));
                Resources need = one.times(count);
                if (count > 0) {
                    prospect(
                                    request,
                                    capacity.bucket(),
                                    capacity.bucket().fitsWhenEmpty(need.plus(driver)) ? need.plus(driver) : need,
                                    count)
                            .ifPresent(prospects::add);
                }
            }
            if (prospects.isEmpty()) {
                held.forEach(bucket -> bucket.reservation = null);
                made -= held.size();
                return;
            }
            Prospect best = Collections.min(
                    prospects,
                    Comparator.comparing((Prospect one) -> one.reservation().until())
                            .thenComparingDouble(Prospect::missing));
            keep(best);
            made++;
            held.add(best.bucket());
            remaining -= best.processes();
            driver = Resources.NONE;
        }
    }

    private void keep(Prospect prospect) {
        prospect.bucket().reservation = prospect.reservation();
        kept.add(prospect.bucket());
    }

    /** Returns those who had a hold. */
    Set<PendingWork> releaseAll() {
        Set<PendingWork> holders = new HashSet<>();
        for (CapacityBucket bucket : kept) {
            Optional.ofNullable(bucket.reservation)
                    .ifPresent(reservation -> holders.add(reservation.request().work()));
            bucket.reservation = null;
        }
        return holders;
    }

    /** Counts on the seats that the bid may preempt, and then on those that end first or, failing that, are oldest. */
    private Optional<Prospect> prospect(
            PlacementRequest request, CapacityBucket bucket, Resources need, int processes) {
        if (bucket.reservation != null) {
            return Optional.empty();
        }
        Set<Allocation> gone = new HashSet<>();
        List<Allocation> blockers = new ArrayList<>();
        Predicate<Allocation> preemptable = fairness.preemptableBy(request);
        for (Allocation allocation : bucket.allocations.sample(maxSeats, 0)) {
            if (preemptable.test(allocation)) {
                gone.add(allocation);
            } else if (!allocation.leaving
                    && !allocation.work.equals(request.work().work())) {
                blockers.add(allocation);
            }
        }
        ResourceSum freed = new ResourceSum();
        gone.forEach(allocation -> freed.add(allocation.resources(), 1));
        ToLongFunction<String> use = resource -> bucket.staying.get(resource) - freed.get(resource);
        double missing = need.amounts().entrySet().stream()
                .mapToDouble(amount ->
                        (double) (use.applyAsLong(amount.getKey()) + amount.getValue() - bucket.bound(amount.getKey()))
                                / amount.getValue())
                .max()
                .orElse(0);
        blockers.sort(Comparator.comparing((Allocation allocation) -> allocation.end(now))
                .thenComparing(Allocation.OLDEST_FIRST));
        Instant until = now;
        for (String lacking = bucket.shortage(need, use); lacking != null; lacking = bucket.shortage(need, use)) {
            String resource = lacking;
            Allocation next = null;
            for (Iterator<Allocation> each = blockers.iterator(); next == null && each.hasNext(); ) {
                Allocation allocation = each.next();
                if (allocation.resources().get(resource) > 0) {
                    each.remove();
                    next = allocation;
                }
            }
            if (next == null) {
                // The seats outside a sample will end too, at a time that is not known.
                return bucket.allocations.all().size() > maxSeats && bucket.fitsWhenEmpty(need)
                        ? Optional.of(new Prospect(
                                bucket, new BackfillReservation(request, need, Instant.MAX, gone), processes, missing))
                        : Optional.empty();
            }
            gone.add(next);
            freed.add(next.resources(), 1);
            until = Collections.max(List.of(until, next.end(now)));
        }

        return Optional.of(
                new Prospect(bucket, new BackfillReservation(request, need, until, gone), processes, missing));
    }

    private static long useWithout(CapacityBucket bucket, Set<Allocation> gone, String resource) {
        return bucket.staying.get(resource)
                - gone.stream()
                        .filter(allocation -> !allocation.leaving && bucket.allocations.contains(allocation))
                        .mapToLong(allocation -> allocation.resources().get(resource))
                        .sum();
    }

    /**
     * Whether the newest seat in the room delays nobody: it fits beside the held bid, ends before that can start, or can
     * be preempted for it.
     */
    boolean admitsNewest(CapacityBucket bucket) {
        BackfillReservation reservation = bucket.reservation;
        if (reservation == null) {
            return true;
        }
        Allocation allocation =
                bucket.allocations.all().get(bucket.allocations.all().size() - 1);
        Instant end = allocation.end(now);
        if (fairness.mayPreempt(reservation.request(), allocation)
                || (end.isBefore(Instant.MAX)
                        && reservation.until().isBefore(Instant.MAX)
                        && !end.isAfter(reservation.until()))) {
            reservation.gone().add(allocation);
            return true;
        }
        return allocation.resources().amounts().keySet().stream()
                .allMatch(resource -> useWithout(bucket, reservation.gone(), resource)
                                + reservation.need().get(resource)
                        <= bucket.bound(resource));
    }
}
