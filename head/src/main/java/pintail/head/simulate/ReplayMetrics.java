package pintail.head.simulate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import pintail.protocol.text.Refusal;

/** Adds up what happens in a replay. */
final class ReplayMetrics {
    /** Slots are fractions, whose sum may fall just short of the whole. */
    private static final double WHOLE_CLUSTER = 1 - 1e-9;

    /** A policy that preempts this often is going round in circles. */
    private static final long MAX_PREEMPTIONS = 1_000_000;

    private final List<Long> waits = new ArrayList<>();
    private final Average underBacklog = new Average();
    private final Average underFullDemand = new Average();
    private final long firstSubmission;
    private Load load = Load.NONE;
    private long loadSince;
    private long items;
    private long useful;
    private long lost;
    private long repeatedInitialization;
    private long preemptions;
    private long lastResult;

    /**
     * In fractions of the cluster's process slots.
     *
     * @param busy processes that are initializing or running an item
     * @param usable processes that there are items for
     * @param backlog whether some job could use more than it has
     */
    record Load(double busy, double usable, boolean backlog) {
        static final Load NONE = new Load(0, 0, false);

        Load plus(Load other) {
            return new Load(busy + other.busy, usable + other.usable, backlog || other.backlog);
        }
    }

    private static final class Average {
        double sum;
        long millis;

        void add(double value, long duration) {
            sum += value * duration;
            millis += duration;
        }

        SimulationResults.Utilisation result() {
            return new SimulationResults.Utilisation(millis == 0 ? null : sum / millis, millis);
        }
    }

    ReplayMetrics(long firstSubmission) {
        this.firstSubmission = firstSubmission;
    }

    void setLoad(Load next, long now) {
        if (load.backlog()) {
            underBacklog.add(load.busy(), now - loadSince);
        }
        if (load.backlog() && load.usable() >= WHOLE_CLUSTER) {
            underFullDemand.add(load.busy(), now - loadSince);
        }
        load = next;
        loadSince = now;
    }

    void waited(long millis) {
        waits.add(millis);
    }

    void itemDone(long millis, long now) {
        items++;
        useful += millis;
        lastResult = now;
    }

    void itemLost(long millis) {
        lost += millis;
    }

    void initializedAgain(long millis) {
        repeatedInitialization += millis;
    }

    void preempted() {
        if (++preemptions > MAX_PREEMPTIONS) {
            throw Refusal.conflict("gave up after " + MAX_PREEMPTIONS + " preemptions");
        }
    }

    SimulationResults results(String policy) {
        Collections.sort(waits);
        return new SimulationResults(
                policy,
                waits.size(),
                items,
                underBacklog.result(),
                underFullDemand.result(),
                new SimulationResults.Waits(percentile(50), percentile(95), percentile(100)),
                new SimulationResults.Preemption(
                        preemptions, lost, useful == 0 ? 0 : (double) lost / useful, repeatedInitialization),
                lastResult - firstSubmission);
    }

    /** By nearest rank. */
    private long percentile(int percent) {
        return waits.get((int) (((long) waits.size() * percent + 99) / 100) - 1);
    }
}
