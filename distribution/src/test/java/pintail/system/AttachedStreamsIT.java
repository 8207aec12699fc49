package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.system.support.Extended;
import pintail.system.support.InOwnSandbox;
import pintail.system.support.Outcome;
import pintail.system.support.Shell;
import pintail.system.support.SmallDisk;

/** {@code ducc run} never passes off a part of its input or output as the whole. */
@Extended
class AttachedStreamsIT extends InOwnSandbox {
    private static final String RUN = "ducc run --memory 64M ";

    private Shell.Running start(String script) {
        return me.launch("", List.of("bash", "-c", script));
    }

    private static String until(String file) {
        return "until [ -e " + file + " ]; do sleep 0.05; done";
    }

    @Test
    void streamsOutliveTheAgentOrTheRunFails() {
        sandbox.up("--nodes 1 --memory 4G --cpus 4 --set share.log.max=4M");
        Shell.Running whole =
                start("{ seq 1000; " + until("go") + "; seq 1000; } | " + RUN + "-- sh -c 'tee seen | wc -l'");
        Shell.Running cut =
                start("seq 100000 | " + RUN + "-- sh -c 'read first; touch read; " + until("go") + "; wc -l'");
        await().until(() ->
                me.lines("seen").size() == 1000 && Files.exists(me.folder().resolve("read")));
        // The sender has had every chance to hand over more than the pipe holds.
        Outcome directory = me.bash(RUN + "-- cat </");
        Outcome fullStderr = me.bash(RUN + "-- sh -c 'echo warning >&2' 2>/dev/full");
        Shell.Running flood = start("set -o pipefail; " + RUN + "-- seq 5000000 | { read first; touch began; "
                + until("go") + "; cmp - <(seq 2 5000000); }");
        await().until(() -> Files.exists(me.folder().resolve("began")));

        sandbox.agent(new NodeName("n1")).orElseThrow().kill();
        sandbox.up("--nodes 1");
        me.write("go", "");

        assertThat(whole.finish().succeeded().out()).isEqualTo("2000\n");
        cut.finish().refusedLast(125, "its stdin was cut: the agent of node n1 stopped");
        directory.refused(125, "stdin was cut: Is a directory");
        assertThat(fullStderr.code()).isEqualTo(125);
        flood.finish().succeeded();
        assertThat(sandbox.api().allWork())
                .filteredOn(work -> work.spec().command().toString().contains("read first"))
                .singleElement()
                .returns(false, each -> each.status().succeeded());
    }

    @Test
    void aLogFolderThatFillsCutsNoOutput() throws IOException {
        try (SmallDisk disk = SmallDisk.at(me.folder().resolve("small"))) {
            sandbox.up("--nodes 1 --memory 4G");
            String program = " sh -c 'cat /dev/zero >small/filler 2>&-; (seq 100000); rm small/filler; exit 0'";

            assertThat(me.bash("ducc run --memory 256M --log-dir small --" + program)
                            .succeeded()
                            .out())
                    .hasLineCount(100_000);
            Outcome viaducc = me.with("HOME", disk.folder().toString()).bash("viaducc -DDUCC_ATTACH_CONSOLE" + program);
            assertThat(viaducc.succeeded().out()).contains("\n100000\n");
        }
    }

    @Test
    void aPipeOfManyTimesTheLogLimitOutlivesTheHead() {
        sandbox.up("--nodes 1 --memory 4G --set share.log.max=4M");
        Shell.Running pipe =
                start("set -o pipefail; seq 5000000 | ducc run --memory 16M -- cat | { read first; touch began; "
                        + until("go") + "; cmp - <(seq 2 5000000); }");
        await().until(() -> Files.exists(me.folder().resolve("began")));

        sandbox.head().orElseThrow().kill();
        me.write("go", "");
        sandbox.up("--nodes 1");

        pipe.finish().succeeded();
        assertThat(me.ducc("logs last").succeeded().out())
                .startsWith("1\n2\n")
                .containsOnlyOnce("bytes were dropped here")
                .endsWith("\n5000000\n")
                .hasSizeLessThanOrEqualTo(4 << 20);
    }
}
