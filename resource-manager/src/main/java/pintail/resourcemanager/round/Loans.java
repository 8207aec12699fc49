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
 * The CPUs that seats borrow from the seats of the work that submitted them. Borrower and lender each count in full, and
 * a room that holds both is credited with the loan. So whichever leaves first, the other is still charged for the CPUs.
 */
final class Loans {
    private Loans() {}

    /** What the seat shares with the other seats of a room that meet the condition. */
    static Resources credit(Seat seat, Room room, Predicate<Seat> counted) {
        if (!involves(seat)) {
            return Resources.NONE;
        }
        return Resources.of(
                0,
                seat.node().seats.all().stream()
                        .filter(other -> other.rooms.contains(room) && counted.test(other))
                        .mapToLong(other -> lent(seat, other) + lent(other, seat))
                        .sum());
    }

    /** False for nearly every seat, and quick to say so. */
    static boolean involves(Seat seat) {
        return seat.node().borrowers > 0 || !seat.placement.loans().isEmpty();
    }

    /** How much of a resource the room gains if the seat leaves. */
    static long freedBy(Seat seat, Room room, String resource) {
        return seat.resources().get(resource)
                - credit(seat, room, other -> !other.leaving).get(resource);
    }

    /** As much of {@code milliCpus} as the work's origins have on the node and have not lent yet. */
    static List<Placement.Loan> available(Demand borrower, Room node, long milliCpus) {
        List<Seat> seats = node.seats.all();
        List<Placement.Loan> loans = new ArrayList<>();
        long missing = milliCpus;
        for (Seat lender : seats.stream()
                .filter(seat -> seat.share != null && !seat.leaving && borrower.descendsFrom(seat.work))
                .sorted(Seat.OLDEST_FIRST)
                .toList()) {
            long unlent = lender.resources().milliCpus()
                    - seats.stream().mapToLong(other -> lent(lender, other)).sum();
            long taken = Math.min(missing, unlent);
            if (taken > 0) {
                loans.add(new Placement.Loan(requireNonNull(lender.share).id(), taken));
                missing -= taken;
            }
        }
        return loans;
    }

    private static long lent(Seat lender, Seat borrower) {
        Share share = lender.share;
        return borrower.placement.loans().stream()
                .filter(loan -> share != null && loan.lender().equals(share.id()))
                .mapToLong(Placement.Loan::milliCpus)
                .sum();
    }
}
