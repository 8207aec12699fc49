package pintail.protocol.simulation;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareStatus;

/**
 * A node whose shares are only records, and which makes an agent's reports of them. Each simulator decides how orders
 * reach it, when its shares end, and how its reports travel.
 */
public class StandInNode<S extends StandInShare> {
    public final NodeName name;
    public final NavigableMap<ShareId, S> shares = new TreeMap<>();

    private final Inventory inventory;
    private UUID session = new UUID(0, 0);
    private long version;

    public StandInNode(NodeName name, Resources capacity) {
        this(name, capacity, Map.of(), Enforcement.POLLING);
    }

    public StandInNode(NodeName name, Resources capacity, Map<String, String> attributes, Enforcement enforcement) {
        this.name = name;
        inventory = new Inventory(capacity, List.of(), new TreeMap<>(attributes), enforcement, null, "", "");
    }

    /** An agent starts a new session each time that it starts. */
    public UUID startSession(UUID next) {
        session = next;
        return session;
    }

    public Set<ShareId> ids() {
        return shares.keySet();
    }

    /**
     * The next report, with those of {@code listed} that the node still has. A null {@code synced} asks for a snapshot.
     */
    public NodeReport nextReport(NodeReport.@Nullable Synced synced, Collection<ShareId> listed) {
        List<ShareStatus> statuses = listed.stream()
                .map(shares::get)
                .filter(Objects::nonNull)
                .map(StandInShare::status)
                .toList();
        return NodeReport.of(session, ++version, synced, inventory, statuses);
    }
}
