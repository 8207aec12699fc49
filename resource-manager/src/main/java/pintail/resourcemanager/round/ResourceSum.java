package pintail.resourcemanager.round;

import java.util.HashMap;
import java.util.Map;
import pintail.protocol.Resources;

/** A running sum of resources. */
final class ResourceSum {
    // These two are in nearly every sum.
    private long memory;
    private long cpus;
    private final Map<String, Long> others = new HashMap<>();

    void add(Resources resources, int times) {
        resources.amounts().forEach((resource, amount) -> {
            switch (resource) {
                case Resources.MEMORY -> memory += amount * times;
                case Resources.CPUS -> cpus += amount * times;
                default -> others.merge(resource, amount * times, Long::sum);
            }
        });
    }

    long get(String resource) {
        return switch (resource) {
            case Resources.MEMORY -> memory;
            case Resources.CPUS -> cpus;
            default -> others.getOrDefault(resource, 0L);
        };
    }

    /** The dominant share of {@code total} that this would be, with {@code change} added {@code times} over. */
    double shareOf(Resources total, Resources change, int times) {
        double share = 0;
        for (Map.Entry<String, Long> whole : total.amounts().entrySet()) {
            share = Math.max(
                    share,
                    (double) (get(whole.getKey()) + (times == 0 ? 0 : change.get(whole.getKey()) * times))
                            / whole.getValue());
        }
        return share;
    }
}
