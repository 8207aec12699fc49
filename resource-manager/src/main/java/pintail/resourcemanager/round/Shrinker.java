package pintail.resourcemanager.round;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Counts;
import pintail.resourcemanager.Eligibility;
import pintail.resourcemanager.Plan;
import pintail.resourcemanager.view.Demand;

/** Takes back the processes that a job may no longer have, or has no use for. */
final class Shrinker {
    private final Rooms rooms;
    private final Ledger ledger;
    private final Eligibility eligibility;

    Shrinker(Rooms rooms, Ledger ledger, Eligibility eligibility) {
        this.rooms = rooms;
        this.ledger = ledger;
        this.eligibility = eligibility;
    }

    void shrink(Contender job) {
        List<Seat> seats = job.seatsByInvestment();
        for (Seat seat : seats) {
            String misplacement = seat.leaving || !seat.placement.preemptable() ? null : misplacement(job, seat);
            if (misplacement != null) {
                ledger.release(seat, Plan.Cause.MISPLACED, misplacement);
            }
        }
        Demand.Appetite appetite = job.demand.appetite();
        for (Seat seat : seats) {
            if (!seat.leaving && job.held > appetite.limit()) {
                ledger.release(
                        seat, Plan.Cause.SURPLUS, "over the job's limit of " + Counts.of(appetite.limit(), "process"));
            } else if (!seat.leaving
                    && job.held > appetite.usable()
                    && !appetite.mayGrow()
                    && seat.activity().idle()) {
                ledger.release(seat, Plan.Cause.SURPLUS, "no items left for it");
            }
        }
    }

    private @Nullable String misplacement(Contender job, Seat seat) {
        if (!seat.placement.pool().equals(job.pool())) {
            return "its job moved to pool " + job.pool();
        }
        if (!job.preemptable()) {
            return "its job changed, and is in class " + job.schedulingClass.name();
        }
        return rooms.offerOf(seat.placement.node())
                .map(offer -> eligibility.objection(job.demand, job.schedulingClass, offer.machine()))
                .map(objection -> "its node no longer suits it: " + objection)
                .orElse(null);
    }
}
