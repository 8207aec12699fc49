package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import pintail.protocol.Resources;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Placement;
import pintail.resourcemanager.view.Share;

/**
 * The CPUs that allocations borrow from the allocations of the work that submitted them. Borrower and lender each count
 * in full, and a bucket that holds both is credited with the loan. So whichever leaves first, the other is still
 * charged for the CPUs.
 */
final class BorrowedCpus {
    private BorrowedCpus() {}

    /** What the allocation shares with the other allocations of a bucket that meet the condition. */
    static Resources credit(Allocation allocation, CapacityBucket bucket, Predicate<Allocation> counted) {
        if (!involves(allocation)) {
            return Resources.NONE;
        }
        return Resources.of(
                0,
                allocation.node().allocations.all().stream()
                        .filter(other -> other.buckets.contains(bucket) && counted.test(other))
                        .mapToLong(other -> lent(allocation, other) + lent(other, allocation))
                        .sum());
    }

    /** False for nearly every allocation, and quick to say so. */
    static boolean involves(Allocation allocation) {
        return allocation.node().borrowers > 0 || !allocation.placement.loans().isEmpty();
    }

    /** How much of a resource the bucket gains if the allocation leaves. */
    static long freedBy(Allocation allocation, CapacityBucket bucket, String resource) {
        return allocation.resources().get(resource)
                - credit(allocation, bucket, other -> !other.leaving).get(resource);
    }

    /** As much of {@code milliCpus} as the work's origins have on the node and have not lent yet. */
    static List<Placement.Loan> available(Demand borrower, CapacityBucket node, long milliCpus) {
        List<Allocation> allocations = node.allocations.all();
        List<Placement.Loan> loans = new ArrayList<>();
        long missing = milliCpus;
        for (Allocation lender : allocations.stream()
                .filter(allocation ->
                        allocation.share != null && !allocation.leaving && borrower.descendsFrom(allocation.work))
                .sorted(Allocation.OLDEST_FIRST)
                .toList()) {
            long unlent = lender.resources().milliCpus()
                    - allocations.stream()
                            .mapToLong(other -> lent(lender, other))
                            .sum();
            long taken = Math.min(missing, unlent);
            if (taken > 0) {
                loans.add(new Placement.Loan(requireNonNull(lender.share).id(), taken));
                missing -= taken;
            }
        }
        return loans;
    }

    private static long lent(Allocation lender, Allocation borrower) {
        Share share = lender.share;
        return borrower.placement.loans().stream()
                .filter(loan -> share != null && loan.lender().equals(share.id()))
                .mapToLong(Placement.Loan::milliCpus)
                .sum();
    }
}
