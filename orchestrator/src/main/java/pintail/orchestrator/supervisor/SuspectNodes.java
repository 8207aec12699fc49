package pintail.orchestrator.supervisor;

import java.util.stream.Stream;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.work.ProcessState;

/**
 * Counts a node's failed launches, whoever's they were. One counts only once the same work has launched on another
 * node, so that users' own mistakes never make a node suspect.
 */
final class SuspectNodes {
    private SuspectNodes() {}

    static void failedToLaunch(OrMap map, WorkProcess process) {
        if (peersElsewhere(map, process).anyMatch(SuspectNodes::hasLaunched)) {
            blame(map, process.node());
        }
    }

    /** Call it before the map shows the launch. */
    static void launched(OrMap map, WorkProcess process) {
        map.find(process.node())
                .filter(node -> node.failedLaunches() > 0)
                .ifPresent(node -> map.put(node.withFailedLaunches(0)));
        if (!map.get(process.id().work()).status().failures().strikes().isEmpty()
                && peers(map, process).noneMatch(SuspectNodes::hasLaunched)) {
            peersElsewhere(map, process)
                    .filter(peer -> peer.state() == ProcessState.LaunchFailed)
                    .forEach(peer -> blame(map, peer.node()));
        }
    }

    private static boolean hasLaunched(WorkProcess process) {
        return process.observed().pid() != null;
    }

    private static Stream<WorkProcess> peers(OrMap map, WorkProcess process) {
        return map.processesOf(process.id().work()).stream().filter(peer -> peer.role() == process.role());
    }

    private static Stream<WorkProcess> peersElsewhere(OrMap map, WorkProcess process) {
        return peers(map, process).filter(peer -> !peer.node().equals(process.node()));
    }

    private static void blame(OrMap map, NodeName name) {
        map.find(name).ifPresent(node -> map.put(node.withFailedLaunches(node.failedLaunches() + 1)));
    }
}
