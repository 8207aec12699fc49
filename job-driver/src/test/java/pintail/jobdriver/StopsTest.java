package pintail.jobdriver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static pintail.jobdriver.Fixtures.PER_ITEM;
import static pintail.jobdriver.Fixtures.spec;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import pintail.jobdriver.files.FileQueryHandler;
import pintail.protocol.files.FileQuery;
import pintail.protocol.files.ResultsPage;
import pintail.protocol.job.JobMembership;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.ItemInputMode;
import pintail.protocol.work.ItemSource;
import pintail.protocol.work.Program;
import pintail.protocol.work.Role;

/** A job's parts under the stops that an agent passes on. */
@Timeout(180)
class StopsTest {
    @TempDir
    Path home;

    @Test
    void aJobOutlivesItsDriverACancelledProcessAndADrainedOne() throws Exception {
        try (TestJob job = new TestJob(home)) {
            job.define(
                    spec(new ItemSource.Range(0, 5, 0), PER_ITEM, 1, 0, null),
                    new Program.Shell("trap 'exit 0' TERM; echo {} >> runs; until [ -e go{} ]; do sleep 0.02; done"));
            TestRunner.Share firstDriver = job.start(Role.DRIVER);
            TestRunner.Share cancelled = job.start(Role.WORKER);
            release(0);
            awaitRuns(2);
            job.awaitReport(report -> report.counts().done() == 1);

            firstDriver.kill();
            TestRunner.Share driver = job.start(Role.DRIVER);
            job.awaitReport(report -> report.processes().stream().anyMatch(process -> process.itemsHeld() == 1));
            release(1);
            awaitRuns(3);

            cancelled.stop(ShareOrder.StopMode.TERMINATE);
            assertThat(cancelled.exitCode()).isZero();
            job.stand(2, JobMembership.MemberState.GONE, "");

            TestRunner.Share drained = job.start(Role.WORKER);
            awaitRuns(4);
            drained.stop(ShareOrder.StopMode.DRAIN);
            IntStream.rangeClosed(2, 5).forEach(this::release);
            assertThat(drained.exitCode()).isZero();
            job.stand(4, JobMembership.MemberState.GONE, "");

            job.start(Role.WORKER);
            assertThat(job.outcome().completion()).isEqualTo(Completion.EndOfJob);
            driver.stop(ShareOrder.StopMode.TERMINATE);
            assertThat(driver.exitCode()).isZero();
            assertThat(job.counts()).isEqualTo(new ItemCounts(6L, 6, 0, 0, 1));
            assertThat(Files.readAllLines(home.resolve("runs")))
                    .containsExactlyInAnyOrder("0", "1", "2", "2", "3", "4", "5");
        }
    }

    @Test
    void whenOneSpawnerDiesNoOtherPipelineSavesASignalledRun() throws Exception {
        try (TestJob job = new TestJob(home)) {
            job.define(
                    spec(new ItemSource.Range(0, 1, 0), new ItemInputMode.PerItem(true, null, "out/{}"), 2, 0, null),
                    new Program.Shell("""
                            if [ {} = 0 ]; then until [ -e began ]; do sleep 0.02; done; kill -9 0; fi
                            trap 'touch signalled; exit 0' TERM; echo half; touch began; sleep 60 & wait"""));
            job.start(Role.DRIVER);

            assertThat(job.start(Role.WORKER).exitCode()).isEqualTo(137);

            await().until(() -> Files.exists(home.resolve("signalled")));
            await().untilAsserted(() -> assertThat(home.resolve("out")).isEmptyDirectory());
        }
    }

    @Test
    void theLargestOutputsAllArrive() throws Exception {
        try (TestJob job = new TestJob(home)) {
            job.define(
                    spec(new ItemSource.Range(1, 120, 0), PER_ITEM, 4, 0, null),
                    new Program.Shell("head -c 1048576 /dev/zero | if [ {} -lt 5 ]; then cat; else tr '\\0' x; fi"));
            job.start(Role.DRIVER);
            job.start(Role.WORKER);

            assertThat(job.outcome().completion()).isEqualTo(Completion.EndOfJob);
            ResultsPage page = Fixtures.page(
                    new FileQueryHandler(), new FileQuery.Results(job.folder, 0, 100, false, false, null));
            assertThat(page.results()).hasSize(1);
            assertThat(page.results().get(0).output().asString().length()).isEqualTo(1 << 20);
        }
    }

    private void release(int item) {
        try {
            Files.createFile(home.resolve("go" + item));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void awaitRuns(int count) {
        Path runs = home.resolve("runs");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Files.exists(runs) && Files.readAllLines(runs).size() >= count);
    }
}
