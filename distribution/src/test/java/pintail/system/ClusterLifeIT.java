package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Completion;
import pintail.system.support.Api;
import pintail.system.support.Cgroups;
import pintail.system.support.Extended;
import pintail.system.support.InOwnSandbox;
import pintail.system.support.Service;
import pintail.system.support.Shell;
import tools.jackson.databind.JsonNode;

/** Starting, killing and stopping a cluster. */
class ClusterLifeIT extends InOwnSandbox {
    private void kill(String pidPointer) {
        long pid = me.ducc("info --json").json(JsonNode.class).at(pidPointer).asLong();
        sandbox.victim(pid).orElseThrow().kill();
    }

    @Test
    void aJobRidesOutTheHeadsDeathWithNoProcessRestartedAndOneResultPerItem() {
        Api api = sandbox.up("--memory 4G --cpus 2").api();
        WorkId job = me.submit(
                "submit --range 0-299 --pipelines 2 --shell",
                "echo {} >> ran; for gate in 100 200; do [ {} -lt $gate ] || until [ -e open-$gate ]; do sleep 0.1; done; done; echo {}");
        api.awaitRunning(job, 2);
        List<Long> pids = api.awaitWork(job, work -> work.items().done() > 0).processes().stream()
                .map(process -> process.status().pid())
                .toList();
        Shell.Running waiting = me.start("", "wait --json " + job);

        kill("/head/pid");
        int ranBefore = me.lines("ran").size();
        me.write("open-100", "");
        assertThat(me.ducc("list").code()).isEqualTo(3);
        me.ducc("up").succeeded();
        await().until(() -> me.lines("ran").size() > ranBefore);
        me.write("open-200", "");

        WorkView ended = waiting.finish().succeeded().json(WorkView.class);
        assertThat(ended.status().completion()).isEqualTo(Completion.EndOfJob);
        assertThat(ended.processes())
                .extracting(process -> process.status().pid())
                .isEqualTo(pids);
        assertThat(me.ducc("results " + job).succeeded().out().lines())
                .containsExactlyElementsOf(
                        IntStream.range(0, 300).mapToObj(Integer::toString).toList());
        assertThat(me.lines("ran")).hasSize(300).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Extended
    void downLeavesNoProcessOrCgroupEvenAfterTheDaemonsWereKilled(boolean killed) throws IOException {
        Api api = sandbox.up("--memory 4G --cpus 2").api();
        WorkId job = me.submit(
                "submit --range 1-9 --processes 1 --shell", ": {}; setsid sleep 1000 & echo $! > stray; sleep 1000");
        Service.register(
                        api,
                        me,
                        "saver",
                        "--autostart --check-command",
                        "test -e trapping",
                        "--shell",
                        "trap 'touch saved; exit' TERM; touch trapping; sleep 1000 & wait")
                .awaitInstance();
        await().until(() -> !me.lines("stray").isEmpty());
        List<Path> cgroups =
                Cgroups.of(api.awaitRunning(job, 1).processes().get(1).status().pid());
        if (killed) {
            kill("/agents/0/pid");
            kill("/head/pid");
        }

        me.ducc("down").succeeded();

        assertThat(sandbox.processes()).isEmpty();
        assertThat(cgroups).noneMatch(share -> Files.exists(share.getParent()));
        assertThat(me.folder().resolve("saved")).as("the service had SIGTERM").exists();
        me.ducc("up").succeeded();
        me.ducc("service unregister saver").succeeded();
        Api again = sandbox.api();
        assertThat(again.awaitCompleted(job).status().succeeded()).isFalse();
        await().untilAsserted(() -> assertThat(again.nodes())
                .singleElement()
                .extracting(node -> node.totals().freeMemoryBytes())
                .isEqualTo(4 * Sizes.GIB));
    }

    @Test
    @Extended
    void schedulesReservationsPoolsAndDependenciesOutliveTheHead() {
        sandbox.up("--memory 4G --cpus 2");
        me.ducc("pool create root.main.batch.kept --quota cpus=1").succeeded();
        WorkId held = me.submit("reserve --pool root.main.batch.kept");
        WorkId later = me.submit("run --detach --after-any last -- true");
        WorkId schedule =
                me.submit("run --detach --cron", "* * * * * ?", "--", "sh", "-c", "echo $DUCC_JOBID >> ticks");
        await().until(() -> !me.lines("ticks").isEmpty());

        kill("/head/pid");
        me.ducc("up").succeeded();

        int ticks = me.lines("ticks").size();
        await().until(() -> me.lines("ticks").size() > ticks + 1);
        assertThat(me.lines("ticks")).doesNotHaveDuplicates();
        assertThat(me.ducc("schedule list --json").json(WorkView[].class))
                .extracting(WorkView::id)
                .containsExactly(schedule);
        me.ducc("schedule remove " + schedule).succeeded();
        assertThat(me.ducc("schedule list --json").json(WorkView[].class)).isEmpty();
        assertThat(me.ducc("reserve --dry-run --pool root.main.batch.kept").out())
                .contains("of which 1 is in use");
        me.ducc("unreserve " + held).succeeded();
        me.ducc("wait " + later).succeeded();
    }
}
