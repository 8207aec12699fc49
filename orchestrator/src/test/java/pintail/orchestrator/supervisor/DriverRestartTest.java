package pintail.orchestrator.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.WorkState;

class DriverRestartTest extends SupervisedCluster {
    @Test
    void aDeadDriverIsReplacedAndItsProcessesStay() {
        WorkId job = submit(Requests.job("'processes': 1"));
        driverSays(job, 10, null, busy(2, 0));

        ends("1.1", ShareStatus.Cause.EXITED, 137);
        assertThat(wanted(job)).containsExactly("worker 2 on n1", "driver 3 on n1");

        driverSays(job, 100, new DriverReport.Outcome(Completion.EndOfJob, ""));
        assertThat(view(job).status().completion()).isEqualTo(Completion.EndOfJob);
    }

    @Test
    void aDeposedDriverCannotEndTheJobOrChangeItsCounts() {
        WorkId job = submit(Requests.job("'processes': 1"));
        driverSays(job, 10, null, busy(2, 0));
        ends("1.1", ShareStatus.Cause.LOST, 0);

        supervisors
                .drivers()
                .apply(
                        map,
                        new DriverReport(
                                ShareId.parse("1.1"),
                                999,
                                new ItemCounts(100L, 100, 0, 0, 0),
                                0,
                                List.of(),
                                new DriverReport.Outcome(Completion.EndOfJob, ""),
                                false));

        assertThat(view(job).state()).isEqualTo(WorkState.Running);
        assertThat(view(job).items().done()).isEqualTo(10);
    }

    @Test
    void driversThatKeepDyingEndTheJobUnlessItemsFinishInBetween() {
        WorkId job = submit(Requests.job("'processes': 1"));
        for (int death = 1; death <= 15; death++) {
            assertThat(map.get(job).active()).isTrue();
            driverSays(job, Math.min(death, 10), null, busy(2, 0));
            ends("1." + map.get(job).status().progress().driver(), ShareStatus.Cause.EXITED, 137);
        }

        assertThat(view(job).status().completion()).isEqualTo(Completion.DriverProcessFailed);
        assertThat(view(job).status().reason())
                .isEqualTo("6 drivers failed with no item finished in between; the last, on n1: exited with code 137");
    }

    @Test
    void aLostRunnerCostsNothingEvenAfterItsProcessesWereFoundSilent() {
        WorkId job = submit(Requests.job("'max_process_failures': 1"));
        driverSays(job, 10, null, busy(2, 0), busy(3, 0));
        supervisors.failurePolicy().unresponsive(map, ShareId.parse("1.2"), Duration.ofMinutes(2));

        loseRunner(job);

        assertThat(map.processesOf(job)).noneMatch(WorkProcess::crashed);
        assertThat(wanted(job)).hasSize(3);
        driverSays(job, 100, new DriverReport.Outcome(Completion.EndOfJob, ""));
        assertThat(view(job).status().completion()).isEqualTo(Completion.EndOfJob);
    }

    @Test
    void runnersThatKeepDyingEndTheJobUnlessItemsFinishInBetween() {
        WorkId job = submit(Requests.job("'processes': 2"));

        for (int loss = 1; loss <= 29; loss++) {
            assertThat(map.get(job).active()).isTrue();
            driverSays(job, Math.min(loss, 10), null);
            loseRunner(job);
        }

        assertThat(view(job).status().completion()).isEqualTo(Completion.CanceledBySystem);
        assertThat(view(job).status().reason())
                .isEqualTo("its runner was lost 20 times with no item finished in between; the last, on n1: detail");
    }

    /** Each share's end comes in a report of its own, so successors are granted in between. */
    private void loseRunner(WorkId job) {
        map.processesOf(job).stream()
                .filter(WorkProcess::live)
                .toList()
                .forEach(process -> ends(process.id().toString(), ShareStatus.Cause.RUNNER_LOST, 137));
    }

    @Test
    void aCommandJobsLaterProcessIsSavedAsReadyWithTheNextCommit() {
        WorkId job = submit(Requests.job(""));
        driverSays(job, 0, null, busy(2, 0));
        ItemCounts counts = map.get(job).status().progress().counts();

        supervisors
                .drivers()
                .apply(map, new DriverReport(ShareId.parse("1.1"), 99, counts, 100, List.of(busy(3, 0)), null, false));

        assertThat(map.takeChanges(0).toSave().isEmpty()).isTrue();
        map.put(map.get(job));
        assertThat(map.takeChanges(0).toSave().processes())
                .extracting(WorkProcess::state)
                .containsExactly(ProcessState.Running);
    }

    @Test
    void aChangedPidIsPublishedWithoutAWrite() {
        WorkId job = submit(Requests.job("'processes': 1"));
        starts("1.1");
        ShareStatus moved = new ShareStatus(ShareId.parse("1.1"), 43L, "/logs", ShareStatus.Usage.NONE, null);
        Inventory inventory = map.find(NODE).orElseThrow().inventory();

        supervisors.agents().apply(map, NODE, NodeReport.of(new UUID(0, 0), 99, null, inventory, List.of(moved)));

        assertThat(view(job).processes().get(0).status().pid()).isEqualTo(43);
        OrMap.Changes changes = map.takeChanges(0);
        assertThat(changes.toPublish().processes()).hasSize(1);
        assertThat(changes.toSave().isEmpty()).isTrue();
    }

    @Test
    void aNewDriverTakesThePlaceOfTheLeastInvestedProcessIfItMust() {
        addNode("n1", "64M");
        addNode("n2", "2G");
        WorkId job = submit(Requests.job("'machines': 'n2', 'min_processes': 2"));
        driverSays(job, 0, null, busy(2, 9000), busy(3, 50));
        assertThat(wanted(job)).containsExactly("driver 1 on n1", "worker 2 on n2", "worker 3 on n2");

        supervisors.agents().lose(map, NODE, "silent");
        settle();
        assertThat(view(job).processes().get(2).status().reason())
                .isEqualTo("Forced: to make room for its job's new driver");
        ends("1.3", ShareStatus.Cause.STOPPED, 0);

        assertThat(wanted(job)).containsExactly("worker 2 on n2", "driver 4 on n2");
    }

    @Test
    void aDriverThatCannotBeLaunchedAnywhereIsTriedAgainAfterAPause() {
        WorkId job = submit(Requests.job("'processes': 1"));
        driverSays(job, 10, null, busy(2, 0));
        ends("1.1", ShareStatus.Cause.EXITED, 137);

        ends("1.3", ShareStatus.Cause.LAUNCH_FAILED, 0);
        pass(Duration.ofSeconds(9));
        assertThat(wanted(job)).containsExactly("worker 2 on n1");
        assertThat(map.get(job).status().waiting())
                .isEqualTo("it will try again shortly, since a process could not be launched on n1");

        pass(Duration.ofSeconds(1));
        assertThat(wanted(job)).containsExactly("worker 2 on n1", "driver 4 on n1");
    }

    @Test
    void aDriverThatFindsFewerResultsThanWereAcceptedEndsTheJob() {
        WorkId job = submit(Requests.job("'processes': 1"));
        driverSays(job, 10, null, busy(2, 0));
        ends("1.1", ShareStatus.Cause.EXITED, 137);

        driverSays(job, 0, null);

        assertThat(view(job).status().reason()).startsWith("its new driver finds 0 of 10 accepted results in /logs");
        assertThat(view(job).items().done()).isEqualTo(10);
    }
}
