package pintail.frameworks.flex;

import java.util.Map;
import pintail.protocol.HostPort;

/**
 * What the ResourceManager has said of itself.
 *
 * @param nodes by their ports, which tell NodeManagers apart even on one machine
 * @param demand how many containers of each size its applications wait for, the oldest application's first
 */
record YarnReport(Endpoints endpoints, Map<Integer, Node> nodes, Map<Size, Long> demand) {
    /** {@code fault} is why it is unhealthy, or empty. {@code masters} counts application masters. */
    record Node(HostPort id, Size total, Size used, int containers, int masters, String fault) {}

    long waitingContainers() {
        return demand.values().stream().mapToLong(Long::longValue).sum();
    }
}
