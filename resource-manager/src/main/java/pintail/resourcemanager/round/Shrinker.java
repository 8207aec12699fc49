package pintail.resourcemanager.round;

import static java.util.Objects.requireNonNull;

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
        job.unchecked.removeIf(seat -> seat.leaving
                || !seat.placement.preemptable()
                || (objection(job, seat) == null && mischarge(job, seat) == null));
        for (Seat seat : Contender.byInvestment(job.unchecked.stream())) {
            String objection = objection(job, seat);
            if (objection == null) {
                ledger.retire(seat, Plan.Cause.MISPLACED, requireNonNull(mischarge(job, seat)));
            } else {
                ledger.release(seat, Plan.Cause.MISPLACED, objection);
            }
        }
        Demand.Appetite appetite = job.demand.appetite();
        boolean over = job.held > appetite.limit();
        if (!over && (job.held <= appetite.usable() || appetite.mayGrow())) {
            return;
        }
        for (Seat seat : Contender.byInvestment(
                job.seats.stream().filter(seat -> over || seat.activity().idle()))) {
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

    /** Why the share is charged to the wrong budgets, or null. That is no reason to interrupt its items. */
    private static @Nullable String mischarge(Contender job, Seat seat) {
        if (!seat.placement.pool().equals(job.pool())) {
            return "its job moved to pool " + job.pool();
        }
        return job.preemptable() ? null : "its job changed, and is in class " + job.schedulingClass.name();
    }

    private @Nullable String objection(Contender job, Seat seat) {
        return rooms.nodes
                .offerOf(seat.placement.node())
                .map(offer -> eligibility.objection(job.demand, job.schedulingClass, offer.machine()))
                .map(objection -> "its node no longer suits it: " + objection)
                .orElse(null);
    }
}
