package pintail.webserver.http;

import java.util.HashMap;
import java.util.Map;

/** Counts what each caller holds of something scarce, against a limit for one caller and a limit for all. */
public final class CallerCounts {
    private final Map<String, Integer> byCaller = new HashMap<>();
    private final int maxPerCaller;
    private final int maxTotal;
    private int total;

    public CallerCounts(int maxPerCaller, int maxTotal) {
        this.maxPerCaller = maxPerCaller;
        this.maxTotal = maxTotal;
    }

    /** Counts one more in any case, and answers whether it is within the limits. */
    public synchronized boolean add(String caller) {
        total++;
        return byCaller.merge(caller, 1, Integer::sum) <= maxPerCaller && total <= maxTotal;
    }

    public synchronized void remove(String caller) {
        total--;
        byCaller.computeIfPresent(caller, (same, count) -> count == 1 ? null : count - 1);
    }
}
