package pintail.protocol.node;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.SortedMap;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;

/**
 * An agent's configuration: the file {@code agent.json} in an agent's folder, readable by its owner alone.
 *
 * @param capacity resources to offer, taken on trust; one that is not named is measured and divided by
 *     {@code nodesOnMachine}
 * @param nodeIndex this node's place, from 0, among those that divide the machine
 * @param cgroups false to poll even where cgroups could be used
 * @param socket where the agent vouches for local users, or empty for nowhere
 * @param delegated the cgroup that shares and their supervisors go beneath, as {@code /proc/PID/cgroup} would name it;
 *     empty for the agent's own
 * @param scratch the folder in which shares' scratch folders are made; empty or absent for the usual one
 */
public record AgentConfig(
        NodeName name,
        BrokerAccess broker,
        SortedMap<String, Long> capacity,
        SortedMap<String, String> attributes,
        int nodeIndex,
        int nodesOnMachine,
        boolean cgroups,
        String socket,
        String delegated,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String scratch) {
    public static final String FILE = "agent.json";
    /** Locked while the agent lives; holds its pid. */
    public static final String LOCK = "agent.lock";
    /** The socket of a joined agent, or a link to it. */
    public static final String SOCKET = "agent.sock";

    /** After a socket's path, names the file that its agent keeps locked. */
    public static final String SOCKET_LOCK_SUFFIX = ".lock";
}
