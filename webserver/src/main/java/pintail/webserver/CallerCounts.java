package pintail.webserver;

import java.util.HashMap;
import java.util.Map;

/** Counts what each caller holds of something scarce, against a limit for one caller and a limit for all. */
final class CallerCounts {
    private final Map<String, Integer> byCaller = new HashMap<>();
    private final int maxOfOne;
    private final int maxOfAll;
    private int total;

    CallerCounts(int maxOfOne, int maxOfAll) {
        this.maxOfOne = maxOfOne;
        this.maxOfAll = maxOfAll;
    }

    /** Counts one more in any case, and answers whether it is within the limits. */
    synchronized boolean add(String caller) {
        total++;
        return byCaller.merge(caller, 1, Integer::sum) <= maxOfOne && total <= maxOfAll;
    }

    synchronized void remove(String caller) {
        total--;
        byCaller.computeIfPresent(caller, (same, count) -> count == 1 ? null : count - 1);
    }
}
