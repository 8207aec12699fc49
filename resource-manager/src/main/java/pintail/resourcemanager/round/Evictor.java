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
import pintail.resourcemanager.policy.SamplingLimits;
import pintail.resourcemanager.view.Placement;

/** Chooses the allocations that must leave a bucket so that a request fits, and preempts or moves them. */
final class Evictor {
    private final NodeIndex nodes;
    private final AllocationTransaction transaction;
    private final Fairness fairness;
    private final SamplingLimits sampling;
    private final long draw;
    private final Instant now;
    private final Comparator<Allocation> victimsFirst;

    private record Clearance(NodeCapacity node, List<Allocation> victims) {}

    Evictor(SchedulerState state, Fairness fairness, long draw, Instant now) {
        this.nodes = state.buckets.nodes;
        this.transaction = state.transaction;
        this.sampling = state.sampling;
        this.fairness = fairness;
        this.draw = draw;
        this.now = now;
        this.victimsFirst = fairness.victimsFirst();
    }

    /**
     * The nodes that could be cleared, first those whose last victim deserves it most, then with the fewest victims.
     */
    List<NodeCapacity> cheapestToClear(
            PlacementRequest request, List<NodeCapacity> candidateNodes, Function<NodeCapacity, Resources> need) {
        List<Clearance> clearances = new ArrayList<>();
        for (NodeCapacity node : candidateNodes) {
            int mark = transaction.mark();
            List<Allocation> victims = new ArrayList<>();
            if (node.bucket().fitsWhenEmpty(need.apply(node))
                    && clear(request, node.bucket(), need.apply(node), victims)
                    && !victims.isEmpty()) {
                clearances.add(new Clearance(node, victims));
            }
            transaction.rollBackTo(mark);
        }
        Comparator<Allocation> order = orderFor(request);
        return clearances.stream()
                .sorted(Comparator.comparing((Clearance one) -> Collections.max(one.victims(), order), order)
                        .thenComparingInt(one -> one.victims().size()))
                .map(Clearance::node)
                .toList();
    }

    /**
     * A process that the request would have to wait for goes first if it is retiring already, or each round would
     * retire another.
     */
    private Comparator<Allocation> orderFor(PlacementRequest request) {
        return Comparator.comparing(
                        (Allocation allocation) -> !(allocation.retiring() && request.mustWaitFor(allocation)))
                .thenComparing(victimsFirst);
    }

    /** Whether the user's retiring processes alone will leave enough of the bucket. */
    boolean clearsByItself(PlacementRequest request, CapacityBucket bucket, Resources need) {
        int mark = transaction.mark();
        List<Allocation> victims = new ArrayList<>();
        boolean cleared =
                clear(request, bucket, need, victims) && victims.stream().allMatch(Allocation::retiring);
        transaction.rollBackTo(mark);
        return cleared;
    }

    /**
     * For a request that has just taken {@code need} in the bucket. That others wait must not shield a process from a
     * request that need not wait for it, so those are preempted. If it returns false, the caller rolls the transaction
     * back.
     */
    boolean preemptAwaited(PlacementRequest request, CapacityBucket bucket, Resources need) {
        while (bucket.dependsOnAwaited(need)) {
            Allocation allocation = bucket.awaited.stream()
                    .filter(one -> !request.mustWaitFor(one))
                    .min(Allocation.OLDEST_FIRST)
                    .orElse(null);
            if (allocation == null) {
                return request.mayWait() || bucket.awaited.isEmpty();
            }
            transaction.stopAwaiting(allocation);
            if (!fairness.mayPreempt(request, allocation)) {
                return false;
            }
            transaction.preempt(allocation, "preempted", request);
        }
        return true;
    }

    /** Evicts until {@code need} will fit. If it returns false, the caller rolls the transaction back. */
    boolean clear(PlacementRequest request, CapacityBucket bucket, Resources need) {
        return clear(request, bucket, need, new ArrayList<>());
    }

    private boolean clear(PlacementRequest request, CapacityBucket bucket, Resources need, List<Allocation> victims) {
        for (String lacking = bucket.lastingShortage(need); lacking != null; lacking = bucket.lastingShortage(need)) {
            String resource = lacking;
            List<Allocation> allocations = candidates(request, bucket);
            Predicate<Allocation> helpful =
                    allocation -> allocation.share != null && BorrowedCpus.freedBy(allocation, bucket, resource) > 0;
            Optional<Allocation> victim = allocations.stream()
                    .filter(fairness.preemptableBy(request))
                    .filter(helpful)
                    .min(orderFor(request));
            if (victim.isPresent()) {
                transaction.preempt(victim.get(), "preempted", request);
            } else if (request.belowMinimum() && bucket.kind == Wait.Kind.RESOURCES) {
                victim = allocations.stream()
                        .filter(helpful)
                        .filter(allocation -> fairness.mayDisturb(request, allocation))
                        .filter(allocation ->
                                requireNonNull(allocation.owner).demand.isJob()
                                        && destinationFor(allocation).isPresent())
                        .min(victimsFirst);
                victim.ifPresent(allocation -> move(allocation, request));
            }
            if (victim.isEmpty()) {
                return false;
            }
            victims.add(victim.get());
        }
        return true;
    }

    /** A sample of a large bucket could miss the allocations that retire for this request. */
    private List<Allocation> candidates(PlacementRequest request, CapacityBucket bucket) {
        List<Allocation> sample = bucket.allocations.sample(sampling.allocations(), draw + transaction.mark());
        return sample.size() == bucket.allocations.all().size()
                ? sample
                : Stream.concat(
                                sample.stream(),
                                transaction
                                        .unclaimedOf(request.demand().user())
                                        .filter(bucket.allocations::contains)
                                        .limit(sampling.allocations()))
                        .toList();
    }

    /** Defragments: evicts a process that is within its fair share, for which another node has room right now. */
    private void move(Allocation allocation, PlacementRequest request) {
        NodeCapacity destination = destinationFor(allocation).orElseThrow();
        transaction.preempt(allocation, "moved to make room", request);
        transaction.allocate(
                requireNonNull(allocation.owner),
                new Placement(
                        Role.WORKER, destination.name(), allocation.resources(), allocation.placement.pool(), true));
    }

    private Optional<NodeCapacity> destinationFor(Allocation allocation) {
        return new CandidateNodes(nodes, requireNonNull(allocation.owner), Role.WORKER, now)
                .best(
                        allocation.resources(),
                        true,
                        node -> !node.name().equals(allocation.placement.node())
                                && node.bucket().reservation == null
                                && node.bucket().fitsNow(allocation.resources()));
    }
}
