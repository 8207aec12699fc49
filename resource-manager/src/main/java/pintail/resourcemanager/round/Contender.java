package pintail.resourcemanager.round;

import java.util.ArrayList;
import java.util.List;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.WorkId;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.Demand;

/** A demand in one round, with what it holds so far. */
final class Contender {
    /** The levels of {@link #parties}. */
    static final int LEVELS = 3;

    final Demand demand;
    final SchedulingClass schedulingClass;
    final PoolPolicy policy;
    /** Its class, its user or queue, and itself. */
    final List<Party> parties;
    /** Its job processes or its reservation, as they were when the round began. */
    final List<Seat> seats = new ArrayList<>();
    /** Those that are staying, with those that this round has granted or promised. */
    int held;
    /** Whether this round has granted or promised it anything. It then loses nothing until the next. */
    boolean served;

    Contender(Demand demand, SchedulingClass schedulingClass, PoolPolicy policy, List<Party> parties) {
        this.demand = demand;
        this.schedulingClass = schedulingClass;
        this.policy = policy;
        this.parties = parties;
    }

    WorkId work() {
        return demand.work();
    }

    int band() {
        return schedulingClass.priority();
    }

    PoolPath pool() {
        return demand.standing().pool();
    }

    boolean preemptable() {
        return demand.isJob() && schedulingClass.preemptable();
    }

    /** Whether it has too few processes to run at all. */
    boolean needy() {
        return held < demand.appetite().least();
    }

    /** How many processes it asks for in one turn. */
    int nextProcesses() {
        return Math.max(1, demand.appetite().least() - held);
    }

    Resources nextLump() {
        return demand.needs().each().times(nextProcesses());
    }

    int leaving() {
        return (int) seats.stream().filter(seat -> seat.leaving).count();
    }

    /** The most processes that it may have, given how many have initialized. */
    int growthCap() {
        SchedulingClass.Growth growth = schedulingClass.growth();
        long working = seats.stream()
                .filter(seat -> !seat.leaving && seat.activity().working())
                .count();
        if (growth.initializationCap() <= 0 || (working > 0 && !growth.doubling())) {
            return Integer.MAX_VALUE;
        }
        return (int) Math.max(
                2 * working,
                Math.max(growth.initializationCap(), demand.appetite().least()));
    }
}
