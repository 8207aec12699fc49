package pintail.launcher.daemons;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import pintail.cli.shell.Terminal;
import pintail.client.Api;
import pintail.client.ClusterAddress;
import pintail.client.ClusterApi;
import pintail.protocol.NodeName;
import pintail.protocol.api.ClusterInfo;

/** What {@code ducc info} shows: what the head says of itself, and the live agents of its state folder. */
record LocalClusterInfo(String url, String version, ClusterInfo.Head head, List<Agent> agents) {
    record Agent(NodeName name, long pid) {}

    static LocalClusterInfo of(ClusterAddress address, Terminal terminal) throws IOException {
        ClusterInfo cluster = new ClusterApi(new Api(address, terminal::warn)).info();
        List<Agent> agents = new ArrayList<>();
        if (address instanceof ClusterAddress.Local local) {
            for (LocalAgent agent : new LocalState(local.folder()).agents()) {
                if (Files.isReadable(agent.daemon().lock())) {
                    agent.daemon().process().ifPresent(process -> agents.add(new Agent(agent.name(), process.pid())));
                }
            }
        }
        return new LocalClusterInfo(cluster.url(), cluster.version(), cluster.head(), agents);
    }
}
