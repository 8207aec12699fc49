package pintail.cli.client;

import java.util.List;
import java.util.Map;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Refusal;
import pintail.protocol.api.ClusterInfo;
import pintail.protocol.api.NodeView;

/** The routes about the cluster and its nodes. */
public record ClusterApi(Api api) {
    public ClusterInfo info() {
        return api.send(Request.get("/info")).as(ClusterInfo.class);
    }

    public List<NodeView> nodes() {
        return api.list(Request.get("/nodes"), NodeView[].class, Integer.MAX_VALUE)
                .entries();
    }

    public BrokerAccess credential(NodeName node) {
        return api.send(Request.post("/nodes/" + node + "/credential", Map.of()))
                .as(BrokerAccess.class);
    }

    /** Does nothing for a node that the head does not know. */
    public void forget(NodeName node) {
        try {
            api.send(Request.delete("/nodes/" + node));
        } catch (Refusal refusal) {
            if (refusal.code() != Refusal.Code.NOT_FOUND) {
                throw refusal;
            }
        }
    }
}
