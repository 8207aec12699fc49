package pintail.frameworks.flex;

import java.util.Map;
import pintail.protocol.HostPort;

/**
 * The result of one poll of the ResourceManager: its NodeManagers, and the containers that it waits to place.
 *
 * @param nodes by their ports, which tell NodeManagers apart even on one machine
 * @param demand how many containers of each size its applications wait for, the oldest application's first
 */
record YarnReport(ResourceManagerEndpoints endpoints, Map<Integer, Node> nodes, Map<YarnResources, Long> demand) {
    /** {@code fault} is why it is unhealthy, or empty. {@code masters} counts application masters. */
    record Node(HostPort id, YarnResources total, YarnResources used, int containers, int masters, String fault) {}

    long waitingContainers() {
        return demand.values().stream().mapToLong(Long::longValue).sum();
    }
}
