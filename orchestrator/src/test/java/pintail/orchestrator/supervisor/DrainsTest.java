package pintail.orchestrator.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.FailureHistory;
import pintail.orchestrator.map.ProcessDrain;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.DrainOrder;
import pintail.protocol.api.NodeView;
import pintail.protocol.job.DriverReport;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkState;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.classes.SchedulingClass;

class DrainsTest extends SupervisedCluster {
    private void drain(String deadline) {
        map.put(NodeLifecycle.drain(
                map.find(NODE).orElseThrow(),
                supervisors.drains().of(UserName.ROOT, new DrainOrder("new disk", deadline, false))));
        advance();
    }

    private void advance() {
        supervisors.drains().advance(map, NODE);
        settle();
    }

    @Test
    void jobProcessesLeaveFirstAndThenTheirDriver() {
        WorkId job = submit(Requests.job("'processes': 1"));
        driverSays(job, 1, null, busy(2, 0));
        addNode("n2", "16G");

        drain(null);
        assertThat(wanted(job)).containsExactly("driver 1 on n1");
        assertThat(node("n1").state()).isEqualTo(NodeView.State.DRAINING);
        ends("1.2", ShareStatus.Cause.STOPPED, 0);
        advance();
        ends("1.1", ShareStatus.Cause.STOPPED, 0);

        assertThat(wanted(job)).containsExactly("worker 3 on n2", "driver 4 on n2");
        assertThat(map.get(job).status().failures()).isEqualTo(FailureHistory.NONE);
        assertThat(node("n1").state()).isEqualTo(NodeView.State.DRAINED);
    }

    @Test
    void aReservationStaysUntilTheDeadline() {
        WorkId held = submit(Requests.spec("'kind': 'reservation'"));
        drain("10m");
        assertThat(view(held).state()).isEqualTo(WorkState.Assigned);
        assertThat(view(submit(Requests.job(""))).status().reason()).endsWith("drained (1 node)");

        pass(Duration.ofMinutes(10));
        advance();

        assertThat(view(held).status().completion()).isEqualTo(Completion.CanceledByAdministrator);
        assertThat(view(held).status().reason()).isEqualTo("node n1 was drained by root: new disk");
    }

    @Test
    void theEndOfItsJobHurriesAProcessThatIsLeaving() {
        WorkId job = submit(Requests.job("'processes': 1"));
        drain(null);

        driverSays(job, 100, new DriverReport.Outcome(Completion.EndOfJob, ""));

        assertThat(map.find(ShareId.parse("1.2"))
                        .orElseThrow()
                        .deallocation()
                        .stop()
                        .grace())
                .isEqualTo(Duration.ofSeconds(5));
    }

    @Test
    void anEvictionHurriesOnlyPreemptableProcesses() {
        submit(Requests.job("'processes': 1, 'cpus': 0.1"));
        submit(Requests.job("'processes': 1, 'class': 'fixed'"));
        WorkId held = submit(Requests.spec("'kind': 'reservation', 'cpus': 0.1"));
        map.put(NodeLifecycle.drain(
                map.find(NODE).orElseThrow(),
                supervisors.drains().of(UserName.ROOT, new DrainOrder(null, null, true))));
        advance();

        assertThat(map.find(ShareId.parse("1.2"))
                        .orElseThrow()
                        .deallocation()
                        .stop()
                        .grace())
                .isEqualTo(Duration.ofSeconds(5));
        assertThat(map.find(ShareId.parse("2.2")).orElseThrow().deallocation().stop())
                .isEqualTo(Deallocation.UNHURRIED);
        assertThat(view(held).state()).isEqualTo(WorkState.Assigned);
    }

    @Test
    void anEvictionAsksTheShareAndNotItsClassWhetherItIsPreemptable() {
        submit(Requests.job("'processes': 1, 'class': 'fixed'"));
        Classes old = map.policy().classes();
        SortedMap<String, SchedulingClass> classes = new TreeMap<>(old.classes());
        classes.put("fixed", classes.get("normal"));
        map.put(map.policy().with(new Classes(classes, old.defaults(), old.nodepools(), old.allotments())));
        map.put(NodeLifecycle.drain(
                map.find(NODE).orElseThrow(),
                supervisors.drains().of(UserName.ROOT, new DrainOrder(null, null, true))));
        advance();

        assertThat(map.find(ShareId.parse("1.2")).orElseThrow().deallocation().stop())
                .isEqualTo(Deallocation.UNHURRIED);
    }

    @Test
    void aProcessIsSignalledOnlyOnceItsDriverKnowsThatItWillGetNoMoreItems() {
        WorkId job = submit(Requests.job("'processes': 1"));
        drain(null);

        driverSays(job, 1, null, new DriverReport.Progress(2, 0, true, 0, 0, null, true));
        driverSays(job, 1, null, new DriverReport.Progress(2, 0, true, 1, 0, null, false));
        assertThat(ProcessDrain.stopOrderOf(map.find(ShareId.parse("1.2")).orElseThrow()))
                .isNull();

        driverSays(job, 2, null, new DriverReport.Progress(2, 0, true, 0, 0, null, false));
        assertThat(ProcessDrain.stopOrderOf(map.find(ShareId.parse("1.2")).orElseThrow()))
                .isNotNull();
    }
}
