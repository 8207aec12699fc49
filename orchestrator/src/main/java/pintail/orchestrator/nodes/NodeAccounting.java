package pintail.orchestrator.nodes;

import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import pintail.orchestrator.map.PublishedMap;
import pintail.protocol.NodeName;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Durations;
import pintail.resourcemanager.view.Machine;

/**
 * Finds the nodes that have gone silent. Silence is counted in checks that really ran, so a head that was paused or
 * restarted gives every node its full time to be heard.
 */
public final class NodeAccounting {
    public static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final Map<NodeName, Long> silentChecks = new ConcurrentHashMap<>();
    private final PublishedMap map;
    private final Duration timeout;

    public NodeAccounting(PublishedMap map, Settings settings) {
        this.map = map;
        this.timeout = settings.duration(Setting.NODE_TIMEOUT);
    }

    public void heardFrom(NodeName node) {
        silentChecks.remove(node);
    }

    /** The silent nodes that are still marked up or still hold shares, each with the reason. */
    public SortedMap<NodeName, String> check() {
        silentChecks.keySet().retainAll(map.nodes().keySet());
        SortedMap<NodeName, String> lost = new TreeMap<>();
        for (Machine node : map.nodes().values()) {
            Duration silence = CHECK_INTERVAL.multipliedBy(silentChecks.merge(node.name(), 1L, Long::sum));
            if (silence.compareTo(timeout) > 0
                    && (node.up() || !map.liveOn(node.name()).isEmpty())) {
                lost.put(node.name(), "node " + node.name() + " was silent for " + Durations.format(timeout));
            }
        }
        return lost;
    }
}
