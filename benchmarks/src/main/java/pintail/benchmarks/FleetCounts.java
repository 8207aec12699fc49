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
    private long runners;
    private long runnerConnections;
    private long runnerLogins;
    private long items;
    private long processesWithAnItem;

    /** The epoch of the last snapshot that each node has had. */
    private final Map<NodeName, Long> epochs = new HashMap<>();

    record Counts(
            long placed,
            long running,
            long startedTwice,
            long overbooked,
            long runners,
            long runnerConnections,
            long runnerLogins,
            long items,
            long processesWithAnItem,
            Map<Long, Long> nodesByEpoch) {}

    void started(ShareId share, boolean fits) {
        running++;
        startedTwice += everStarted.add(share) ? 0 : 1;
        overbooked += fits ? 0 : 1;
    }

    void ended() {
        running--;
    }

    void runnerStarted(boolean hasOwnConnection) {
        runners++;
        runnerConnections += hasOwnConnection ? 1 : 0;
    }

    void runnerConnected() {
        runnerLogins++;
    }

    void itemStarted(boolean firstOfItsProcess) {
        items++;
        processesWithAnItem += firstOfItsProcess ? 1 : 0;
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
                runners,
                runnerConnections,
                runnerLogins,
                items,
                processesWithAnItem,
                epochs.values().stream().collect(Collectors.groupingBy(epoch -> epoch, Collectors.counting())));
    }
}
