package pintail.system.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import pintail.protocol.api.NodeView;

/** What work has left behind on a cluster that still runs. */
public final class Leftovers {
    /** A runner stays for a while after its last share or read, and belongs to no work. */
    private static final List<String> DAEMONS = List.of("HeadMain", "AgentMain", "RunnerMain");

    private Leftovers() {}

    /** Waits until there is no work's process, cgroup or record, and every node is up and wholly free. */
    public static void awaitNone(Sandbox sandbox, Api api) {
        await().pollInterval(Duration.ofMillis(250))
                .untilAsserted(
                        () -> assertThat(find(sandbox, api)).as("leftovers").isEmpty());
    }

    private static List<String> find(Sandbox sandbox, Api api) throws IOException {
        List<String> left = new ArrayList<>();
        sandbox.processes().stream()
                .filter(process -> DAEMONS.stream().noneMatch(daemon -> Sandbox.isJvm(process, daemon)))
                .forEach(process ->
                        left.add(process + " " + Sandbox.commandLine(process).replace('\0', ' ')));
        for (NodeView node : api.nodes()) {
            if (node.state() != NodeView.State.UP
                    || node.details().shares() > 0
                    || !node.freeResources().equals(node.resources())) {
                left.add(node.toString());
            }
            Path folder = sandbox.agentFolder(node.name());
            entries(folder.resolve("shares")).forEach(record -> left.add(record.toString()));
            for (Path parent : Cgroups.ofAgent(folder)) {
                entries(parent).stream().filter(Files::isDirectory).forEach(cgroup -> left.add(cgroup.toString()));
            }
        }
        return left;
    }

    private static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
