package pintail.benchmarks;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;

/** Counts the shares that the simulated nodes have started, independently of the head's own counts. */
final class FleetCounts {
    private final Set<ShareId> everStarted = new HashSet<>();
    private long running;
    private long startedTwice;
    private long overbooked;

    /** The epoch of the last snapshot that each node has had. */
    private final Map<NodeName, Long> epochs = new HashMap<>();

    record Counts(long placed, long running, long startedTwice, long overbooked, Map<Long, Long> nodesByEpoch) {}

    void started(ShareId share, boolean fits) {
        running++;
        startedTwice += everStarted.add(share) ? 0 : 1;
        overbooked += fits ? 0 : 1;
    }

    void ended() {
        running--;
    }

    void synced(NodeName node, long epoch) {
        epochs.put(node, epoch);
    }

    Counts counts() {
        return new Counts(
                everStarted.size(),
                running,
                startedTwice,
                overbooked,
                epochs.values().stream().collect(Collectors.groupingBy(epoch -> epoch, Collectors.counting())));
    }
}
