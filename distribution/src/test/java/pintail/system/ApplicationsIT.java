package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.WorkId;
import pintail.protocol.api.ProcessView;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.FinalStatus;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;

/** The example master, with real containers. */
@Extended
class ApplicationsIT extends OnSharedCluster {
    private static final NodeName N1 = new NodeName("n1");
    private static final NodeName N2 = new NodeName("n2");
    private static final String TASK =
            "echo $TASK >> \"$GATE/ran\"; until [ -e \"$GATE/go\" -o -e \"$GATE/go-$TASK\" ]; do sleep 0.3; done";

    private final String gate = "gate-" + UUID.randomUUID();

    private WorkId submit(String masterOptions) {
        me.write(gate + "/ran", "");
        Path master = me.installation().resolve("examples/app_master.py");
        List<String> rest = new ArrayList<>(List.of(master.toString(), "--", "python3", "app_master.py"));
        rest.addAll(List.of(masterOptions.split(" ")));
        rest.addAll(List.of("--", "sh", "-c", TASK));
        return me.with("GATE", me.folder().resolve(gate).toString())
                .submit("app submit --name example --memory 64M --file", rest.toArray(String[]::new));
    }

    private List<String> runs() {
        return me.lines(gate + "/ran");
    }

    private ApplicationView view(WorkId id) {
        return api.get("/api/v1/applications/" + id, ApplicationView.class);
    }

    private List<ProcessView> containersOf(WorkId id) {
        return api.work(id).processes().stream()
                .filter(process -> !process.label().startsWith("master"))
                .toList();
    }

    private void assertEachRanOnce(WorkId id, int tasks) {
        me.write(gate + "/go", "");
        me.ducc("wait " + id).succeeded();
        assertThat(runs()).hasSize(tasks).doesNotHaveDuplicates();
        assertThat(containersOf(id))
                .hasSize(tasks)
                .allMatch(container -> Objects.equals(container.status().exitCode(), 0));
        assertThat(view(id).report().finalStatus()).isEqualTo(FinalStatus.SUCCEEDED);
    }

    @Test
    void twentyContainersOnTwoNodesOutliveTheirMaster() {
        // A node has CPUs for six, with or without the master.
        WorkId id = submit("--count 20 --cpus 0.3 --prefer n2");
        await().until(() -> runs().size() == 12);
        assertThat(containersOf(id))
                .extracting(ProcessView::node)
                .containsExactly(N2, N2, N2, N2, N2, N2, N1, N1, N1, N1, N1, N1);
        me.write(gate + "/go-0", "");
        await().until(() -> runs().size() == 13 && view(id).report().progress() > 0);

        sandbox.victim(api.work(id).processes().get(0)).kill();
        me.write(gate + "/go-1", "");
        await().until(() -> runs().size() == 14 && view(id).attempts().size() == 2);

        assertEachRanOnce(id, 20);
        assertThat(view(id).attempts())
                .extracting(ApplicationView.Attempt::failed)
                .containsExactly(true, false);
        assertThat(me.ducc("logs " + id).succeeded().out()).containsPattern("attempt 2 found 1[12] containers running");
        assertThat(me.ducc("app list").succeeded().out())
                .containsPattern(id + " +application_.* FINISHED +SUCCEEDED +100% +2 +example");
    }

    @Test
    void aKilledHeadCostsNeitherAnAttemptNorAContainer() {
        WorkId id = submit("--count 6 --cpus 0.9");
        await().until(() -> runs().size() == 4);
        sandbox.head().orElseThrow().kill();
        me.write(gate + "/go-0", "");
        me.ducc("up").succeeded();

        assertEachRanOnce(id, 6);
        assertThat(view(id).attempts()).hasSize(1);
    }
}
