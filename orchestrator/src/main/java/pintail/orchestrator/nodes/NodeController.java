package pintail.orchestrator.nodes;

import java.util.function.Function;
import pintail.orchestrator.MapWriter;
import pintail.orchestrator.access.Caller;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Refusal;
import pintail.protocol.units.Counts;
import pintail.transport.Identity;

/** What administrators do to nodes. */
public final class NodeController {
    private final MapWriter writer;
    private final Function<Identity, BrokerAccess> access;

    public NodeController(MapWriter writer, Function<Identity, BrokerAccess> access) {
        this.writer = writer;
        this.access = access;
    }

    public BrokerAccess credential(Caller caller, NodeName node) {
        caller.requireAdministrator("add a node");
        return access.apply(Identity.of(node));
    }

    public void forget(Caller caller, NodeName node) {
        caller.requireAdministrator("remove a node");
        writer.run(map -> {
            if (map.find(node).isEmpty()) {
                throw Refusal.notFound("there is no node " + node);
            }
            if (!map.liveOn(node).isEmpty()) {
                throw Refusal.conflict("node " + node + " still has "
                        + Counts.of(map.liveOn(node).size(), "share"));
            }
            map.forget(node);
        });
    }
}
