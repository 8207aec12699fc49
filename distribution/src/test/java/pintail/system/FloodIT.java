package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.protocol.api.NodeView;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemResult;
import pintail.system.support.Api;
import pintail.system.support.Sandbox;
import pintail.system.support.Shell;
import pintail.system.support.Victim;

class FloodIT {
    private static final String OVER_LIMIT = "killed: its log is over the limit of 2M (ducc.share.log.max)";

    /** It never ends by itself, but cannot fill the disk of a machine that is too busy to stop it. */
    private static final String FLOOD = "{ yes flood | head -c 20M; sleep 600; }";

    @Test
    void workThatFloodsItsOutputEndsWithTheReasonAndHarmsNoDaemon() throws IOException {
        try (Sandbox sandbox = new Sandbox()) {
            Shell me = sandbox.up("--nodes 1 --memory 4G --cpus 8 --set share.log.max=2M")
                    .shell();
            Api api = sandbox.api();
            NodeView node = api.nodes().get(0);
            Victim head = sandbox.head().orElseThrow();
            Victim agent = sandbox.agent(node.name()).orElseThrow();

            WorkId program = submit(api, me, FLOOD, Map.of("kind", "reservation"));
            WorkId command = submit(
                    api,
                    me,
                    "[ {} = 1 ] && exec yes; until [ -e go ]; do sleep 0.1; done; " + FLOOD + " >&2",
                    Map.of("kind", "job", "range", "1-2", "processes", 1, "pipelines", 2));
            WorkId worker = submit(api, me, FLOOD, Map.of("kind", "job", "range", "1-1", "stream", true));

            assertThat(api.awaitCompleted(program))
                    .returns(OVER_LIMIT, work -> work.status().reason())
                    .returns(137, work -> work.status().exitCode());
            api.awaitWork(command, job -> job.items().failed() == 1);
            me.write("go", "");
            assertEndedForItsLog(api.awaitCompleted(command));
            assertEndedForItsLog(api.awaitCompleted(worker));
            assertThat(api.results(command))
                    .singleElement()
                    .extracting(ItemResult::error)
                    .asString()
                    .endsWith("the output is over 1M; save it with --output");

            assertThat(me.ducc("run --memory 64M -- echo well").succeeded().out())
                    .isEqualTo("well\n");
            assertThat(api.node(node.name()).state()).isEqualTo(NodeView.State.UP);
            assertThat(sandbox.head()).contains(head);
            assertThat(sandbox.agent(node.name())).contains(agent);
        }
    }

    private static WorkId submit(Api api, Shell me, String shellText, Map<String, ?> more) {
        Map<String, Object> options = new HashMap<>(more);
        options.putAll(Map.of(
                "shell",
                shellText,
                "memory",
                "64M",
                "working_directory",
                me.folder().toString(),
                "log_dir",
                me.folder().resolve("logs").toString()));
        return api.submit(options);
    }

    private static void assertEndedForItsLog(WorkView job) {
        assertThat(job.status().completion()).isEqualTo(Completion.ProcessFailure);
        assertThat(job.status().reason()).isEqualTo("process 2 was " + OVER_LIMIT);
    }
}
