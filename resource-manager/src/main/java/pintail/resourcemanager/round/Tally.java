package pintail.resourcemanager.round;

import java.util.HashMap;
import java.util.Map;
import pintail.protocol.Resources;

/** A running sum of resources. */
final class Tally {
    private final Map<String, Long> amounts = new HashMap<>();

    void add(Resources resources, int times) {
        resources.amounts().forEach((resource, amount) -> amounts.merge(resource, amount * times, Long::sum));
    }

    long get(String resource) {
        return amounts.getOrDefault(resource, 0L);
    }

    /** The dominant share of {@code total} that this would be, with {@code change} added {@code times} over. */
    double shareOf(Resources total, Resources change, int times) {
        double share = 0;
        for (Map.Entry<String, Long> whole : total.amounts().entrySet()) {
            share = Math.max(
                    share, (double) (get(whole.getKey()) + change.get(whole.getKey()) * times) / whole.getValue());
        }
        return share;
    }
}
