package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.api.WorkView;
import pintail.protocol.units.Durations;
import pintail.protocol.work.Completion;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.Gated;
import pintail.system.support.InOwnSandbox;
import pintail.system.support.Needs;
import pintail.system.support.Outcome;

/** A node that lacks the shared file system, and a file system that hangs. */
@Extended
class FileSystemsIT extends InOwnSandbox {
    private static final NodeName N1 = new NodeName("n1");
    private static final Duration PROCESS_TIMEOUT = Duration.ofSeconds(15);

    @Test
    void aNodeWithALocalFolderInPlaceOfTheSharedOneRunsNothingAndIsNotNeededForResults() throws IOException {
        Needs.root();
        Needs.that(me.bash("unshare -m true").code() == 0, "needs mount namespaces");
        Api api = sandbox.up("--nodes 2 --memory 4G --cpus 2").api();
        String job = "--memory 64M --range 1-2 ";
        WorkView earlier = me.runJob(job + "--machines n1 -- echo");
        Path local = Files.createDirectory(me.folder().resolveSibling("local"));
        Path elsewhere = Files.createDirectory(me.folder().resolveSibling("elsewhere"));
        sandbox.agent(N1).orElseThrow().terminate();
        me.in(elsewhere)
                .bash("unshare -m sh -c 'mount --bind ../local \"$HOME\" && ducc up'")
                .succeeded();

        Outcome results = me.ducc("results " + earlier.id());
        Outcome logs = me.ducc("logs " + earlier.id());
        WorkView wrongLogs = me.in(elsewhere).runJob(job + "--machines n1 -- echo");
        Outcome wrongWorking = me.ducc("run --machines n1 --log-dir ../elsewhere -- touch made");
        WorkView moved = me.runJob(job + "--output out/{} -- echo");

        SoftAssertions.assertSoftly(softly -> {
            softly.assertThat(results).isEqualTo(new Outcome(0, "1\n2\n", ""));
            softly.assertThat(logs.code()).isZero();
            softly.assertThat(wrongLogs.status().completion()).isEqualTo(Completion.LaunchFailure);
            softly.assertThat(wrongLogs.status().reason()).contains("log folder " + me.folder(), "on node n1");
            softly.assertThat(wrongWorking.err())
                    .contains("working folder " + me.folder() + " is not the one that the submitter saw");
            softly.assertThat(moved.status().succeeded()).isTrue();
            softly.assertThat(me.lines("out/2")).containsExactly("2");
            softly.assertThat(local).isEmptyDirectory();
        });
        Path story = me.folder().resolve("ducc/logs/" + wrongLogs.id() + "/ducc.log");
        await().until(() -> Files.exists(story));
        assertThat(api.work(moved.id()).items().done()).isEqualTo(2);
    }

    @Test
    void workWaitsForAFileSystemThatHangsAndGoesOnWithIt() {
        Needs.root();
        Needs.program("fsfreeze");
        Needs.program("mkfs.ext4");
        Api api = sandbox.up("--memory 4G --cpus 4 --set process.timeout=" + Durations.format(PROCESS_TIMEOUT))
                .api();
        Needs.that(
                me.bash("truncate -s 32M image && mkfs.ext4 -q image && mkdir disk && mount -o loop image disk")
                                .code()
                        == 0,
                "needs a loop device");
        try {
            Map<String, Object> options = Map.of("processes", 1, "log_dir", me.folder() + "/disk");
            Gated running = Gated.job(api, me, 3, options).awaitRuns(1);

            me.bash("fsfreeze --freeze disk").succeeded();
            running.letAllThrough();
            List<Gated> jobs = List.of(running, Gated.job(api, me, 3, options));

            for (Gated job : jobs) {
                api.awaitWork(
                        job.id(),
                        work -> work.status().reason().matches("its driver on n1.* waits for a file system.*"));
            }
            assertThat(me.ducc("why " + running.id()).out()).contains("waits for a file system", "/disk/");
            assertThat(me.ducc("status " + running.id()).out()).contains("waits for a file system");
            await().during(PROCESS_TIMEOUT.plusSeconds(2))
                    .until(() -> jobs.stream()
                            .flatMap(job -> api.work(job.id()).processes().stream())
                            .allMatch(process -> process.status().reason().isEmpty()));
            me.bash("fsfreeze --unfreeze disk").succeeded();

            for (Gated job : jobs) {
                WorkView ended = job.finish();
                assertThat(ended.status().completion()).isEqualTo(Completion.EndOfJob);
                assertThat(ended.processes()).hasSize(2);
                assertThat(job.runs()).containsExactlyInAnyOrder(0, 1, 2);
            }
        } finally {
            me.bash("fsfreeze --unfreeze disk; umount --lazy disk").succeeded();
        }
    }
}
