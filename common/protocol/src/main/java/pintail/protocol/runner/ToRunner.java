package pintail.protocol.runner;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ToAgent;

/** Messages from an agent to a runner, on the runner's stdin. Any of them may be repeated. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface ToRunner {
    /**
     * Has the runner take on a driver, a job process or a service's instance.
     *
     * @param broker with the share's own credential
     * @param launch whose environment has the node's variables too
     * @param scratch the scratch folder to make, if the share has one
     */
    @JsonTypeName("start")
    record Start(
            ShareId share,
            NodeName node,
            BrokerAccess broker,
            Launch launch,
            @Nullable String scratch,
            CgroupFiles cgroup)
            implements ToRunner {}

    @JsonTypeName("stop")
    record Stop(ShareId share, ShareOrder.StopMode mode) implements ToRunner {}

    /** Nothing more of the share may count, since its processes are about to be killed. */
    @JsonTypeName("abandon")
    record Abandon(ShareId share) implements ToRunner {}

    /** The share's processes have been killed, so the runner can close their pipes and drop its state. */
    @JsonTypeName("forget")
    record Forget(ShareId share) implements ToRunner {}

    /** From an agent that has taken the runner over. It asks for the state of each share that the agent knows of. */
    @JsonTypeName("resume")
    record Resume(List<ShareId> shares) implements ToRunner {}

    /** Answered on the runner's stdout, with a line of the request's id and then an {@link AgentReply}. */
    @JsonTypeName("read")
    record Read(ToAgent.Read read) implements ToRunner {}

    /** Answered with a {@link FromRunner.Pong}. */
    @JsonTypeName("ping")
    record Ping() implements ToRunner {}
}
