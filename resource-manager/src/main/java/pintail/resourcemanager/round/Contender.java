package pintail.resourcemanager.round;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import pintail.protocol.NodeName;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.WorkId;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Share;

/** A demand in one round, with what it holds so far. */
final class Contender {
    /** The levels of {@link #parties}. */
    static final int LEVELS = 3;

    /** A framework's is narrowed to the ask whose turn it is. */
    Demand demand;

    final SchedulingClass schedulingClass;
    final PoolPolicy policy;
    /** Its class, its user or queue, and itself. */
    final List<Party> parties;
    /** The nodes that it keeps off, each with the reason. */
    final Map<NodeName, String> avoided;

    /** Its job processes or its reservation, as they were when the round began. */
    final List<Seat> seats = new ArrayList<>();
    /** Those that are staying, with those that this round has granted or promised. */
    int held;
    /** Whether this round has granted or promised it anything. It then loses nothing until the next. */
    boolean served;

    /** What is left of a framework's asks, the one whose turn it is first. */
    private final Deque<Ask> asks = new ArrayDeque<>();

    private final List<Ask> spare;

    Contender(Demand demand, SchedulingClass schedulingClass, PoolPolicy policy, List<Party> parties, Instant now) {
        this.demand = demand;
        this.avoided = demand.caution().avoidedAt(now);
        this.schedulingClass = schedulingClass;
        this.policy = policy;
        this.parties = parties;
        this.spare = demand.asks().stream()
                .filter(ask -> ask.kind() == Ask.Kind.SPARE)
                .limit(1)
                .toList();
        demand.asks().stream().filter(ask -> ask.kind() != Ask.Kind.SPARE).forEach(asks::add);
        if (!asks.isEmpty()) {
            this.demand = demand.narrowedTo(asks.element());
        }
    }

    boolean hasAsk() {
        return !asks.isEmpty();
    }

    Ask ask() {
        return asks.element();
    }

    /** One share of the present ask is granted or promised. */
    void servedOnce() {
        Ask ask = asks.remove();
        if (ask.count() > 1) {
            asks.addFirst(ask.withCount(ask.count() - 1));
        }
        narrow();
    }

    /** Gives the present ask up for this round. Returns whether there is another. */
    boolean passAsk() {
        asks.poll();
        return narrow();
    }

    /** Returns whether it wants what is left over. */
    boolean turnToSpare() {
        asks.clear();
        asks.addAll(spare);
        return narrow();
    }

    private boolean narrow() {
        if (hasAsk()) {
            demand = demand.narrowedTo(ask());
        }
        return hasAsk();
    }

    /** Whether it asks for a share that the rest of a framework depends on, as a job does on its driver. */
    boolean asksFirmly() {
        return hasAsk() && ask().kind() == Ask.Kind.FIRM;
    }

    /** Whether it may well decline what it gets. */
    boolean asksForOffer() {
        return hasAsk() && ask().kind().isOffer();
    }

    boolean shuns(NodeName node) {
        return hasAsk() && ask().shunned().contains(node);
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
        return schedulingClass.preemptable() && (hasAsk() ? ask().kind() != Ask.Kind.FIRM : demand.isJob());
    }

    /** Whether it has too few processes to run at all. */
    boolean needy() {
        return held < demand.appetite().least() || asksFirmly();
    }

    /** How many processes it asks for in one turn. */
    int nextProcesses() {
        return Math.max(1, demand.appetite().least() - held);
    }

    Resources nextLump() {
        return demand.needs().each().times(nextProcesses());
    }

    /** The cheapest to evict first. */
    List<Seat> seatsByInvestment() {
        return seats.stream()
                .sorted(Comparator.comparing(Seat::activity, Share.Activity.LEAST_INVESTED))
                .toList();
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
        if (demand.isFramework() || growth.initializationCap() <= 0 || (working > 0 && !growth.doubling())) {
            return Integer.MAX_VALUE;
        }
        return (int) Math.max(
                2 * working,
                Math.max(growth.initializationCap(), demand.appetite().least()));
    }
}
