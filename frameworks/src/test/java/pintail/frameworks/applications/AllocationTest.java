package pintail.frameworks.applications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.applications.ContainerView;
import pintail.protocol.applications.Master;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.text.Refusal;

/** How a master comes by containers, and hears of their ends. */
class AllocationTest extends AppliedCluster {
    private App application;

    @BeforeEach
    void register() {
        application = registered("");
    }

    private long liveContainers() {
        return published.processesOf(application.work).stream()
                        .filter(WorkProcess::live)
                        .count()
                - 1;
    }

    @Test
    void aTotalThatIsSentAgainBeforeItsGrantsAreHeardOfBringsNoMore() {
        application.allocate("'asks': [{'id': 'map', 'count': 3}]");
        Master.Allocation answer = application.allocate("'asks': [{'id': 'map', 'count': 2}]");
        assertThat(answer.allocated()).extracting(ContainerView::ask).containsExactly("map", "map");
        assertThat(application.allocate("").allocated()).isEmpty();
        assertThat(liveContainers()).isEqualTo(2);
    }

    @Test
    void aRepeatReplaysTheLastAnswerAlsoAcrossARestart() {
        application.allocate("'asks': [{'count': 2}]");
        Master.Allocation answer = application.allocate("");
        restartHead();
        assertThat(application.send(1, "'asks': [{'count': 2, 'resources': {'memory': '9G'}}]"))
                .isCompletedWithValue(answer);
        assertThat(liveContainers()).isEqualTo(2);
        for (long wrong : List.of(0L, 3L)) {
            assertRefused(Refusal.Code.CONFLICT, "the last response was 2", () -> application.send(wrong, ""));
        }
    }

    @Test
    void aWaitEndsWithNewsOrWithItsTime() {
        Master.Allocation granted = application.allocate("'asks': [{'count': 1}], 'wait': '30s'");
        assertThat(granted.allocated()).hasSize(1);
        var first = application.send(1, "'wait': '30s'");
        var repeat = application.send(1, "'wait': '30s'");
        pass(29);
        assertThat(first).isNotDone();
        pass(1);
        assertThat(List.of(first, repeat))
                .allSatisfy(poll -> assertThat(poll)
                        .isCompletedWithValue(new Master.Allocation(2, List.of(), List.of(), List.of())));
    }

    @Test
    void aHostWidensToItsRackAndThenToAnyNode() {
        List<NodeName> first = nodesOf(application.obtain("'count': 12, 'hosts': ['n2'], 'resources': {'cpus': 3}"));
        assertThat(first).containsExactly(N2, N2);
        pass(2);
        assertThat(application.allocate("").allocated()).isEmpty();
        pass(1);
        assertThat(nodesOf(application.allocate("").allocated())).containsExactly(N3, N3);
        pass(3);
        assertThat(nodesOf(application.allocate("").allocated())).containsExactly(N1, N1);
    }

    @Test
    void withoutRelaxationOrOffTheBlacklistNothingIsGranted() {
        application.allocate(
                "'blacklist': ['n3'], 'asks': [{'count': 9, 'racks': ['b'], 'relax_locality': false, 'resources': {'cpus': 3}}]");
        pass(60);
        assertThat(application.allocate("").allocated())
                .extracting(ContainerView::node, ContainerView::rack)
                .containsExactly(tuple(N2, "b"), tuple(N2, "b"));
        application.allocate("'blacklist': []");
        assertThat(nodesOf(application.allocate("").allocated())).containsExactly(N3, N3);
    }

    private static List<NodeName> nodesOf(List<ContainerView> containers) {
        return containers.stream().map(ContainerView::node).toList();
    }

    @Test
    void theHigherPriorityIsServedFirst() {
        application.allocate(
                "'asks': [{'count': 9, 'resources': {'cpus': 7}}, {'count': 2, 'priority': 5, 'resources': {'cpus': 7}}]");
        assertThat(application.allocate("").allocated())
                .extracting(ContainerView::priority)
                .containsExactly(5, 5, 0);
    }

    @Test
    void badHeartbeatsChangeNothing() {
        Map.of(
                        "'asks': [{'count': 1, 'resources': {'memory': '5G'}}]", "no node is large enough",
                        "'asks': [{'count': 6000}, {'count': 6000, 'id': 'b'}]", "10000 containers in all",
                        "'asks': [{'count': 1}, {'count': 2}]", "two asks",
                        "'asks': [{}]", "count is missing",
                        "'asks': [{'count': -1}]", "from 0",
                        "'asks': [{'count': 1, 'racks': ['a|b']}]", "name of a rack",
                        "'asks': [{'count': 1, 'hosts': ['*']}]", "not a node name",
                        "'release': [null]", "an entry of release",
                        "'progress': 2", "from 0 to 1",
                        "'wait': '2m'", "over the longest")
                .forEach((members, cause) ->
                        assertRefused(Refusal.Code.INVALID, cause, () -> application.allocate(members)));
        assertThat(application.allocate("").responseId()).isEqualTo(1);
        assertThat(liveContainers()).isZero();
    }

    @Test
    void launchingAndStoppingAreSafeToRepeatAndSpareTheMaster() {
        ContainerView container = application.obtain("'count': 1").get(0);
        ContainerView launched = application.launch(container, "a");
        restartHead();
        assertThat(application.launch(container, "a")).isEqualTo(launched);
        assertRefused(Refusal.Code.CONFLICT, "something else", () -> application.launch(container, "b"));
        application.session().stop(container.id());
        ends(application.share(container.id()), ShareStatus.Cause.STOPPED, 143);
        assertThat(application.allocate("").completed())
                .extracting(ContainerView::exitStatus)
                .containsExactly(-105);
        assertThat(application.allocate("").completed()).isEmpty();
        application.session().stop(container.id());
        application.session().stop(application.master().id().number());
        assertThat(application.master().wanted()).isTrue();
    }

    @Test
    void aContainerThatIsNotLaunchedIsReleasedOrLapses() {
        List<ContainerView> granted = application.obtain("'count': 2");
        assertThat(application
                        .allocate("'release': [" + granted.get(0).id() + "]")
                        .completed())
                .extracting(ContainerView::exitStatus)
                .containsExactly(-105);
        pass(119);
        restartHead();
        pass(0);
        pass(119);
        assertThat(liveContainers()).isEqualTo(1);
        pass(1);
        assertRefused(Refusal.Code.CONFLICT, "has ended", () -> application.launch(granted.get(1), "late"));
        assertThat(application.allocate("").completed())
                .containsExactly(granted.get(1).with(-100, "it was not launched within 2m"));
    }

    @Test
    void aPreemptionIsAnnouncedOnceAndThenItsEnd() {
        List<ContainerView> tasks = application.run(11);
        assertThat(tasks).hasSize(11);
        tasks.forEach(task -> agentSays(application.share(task.id()), null));
        submit(STRANGER, "");
        List<ContainerView> preempted = application.allocate("").preempted();
        assertThat(preempted).hasSize(1);
        assertThat(application.allocate("").preempted()).isEmpty();
        ends(application.share(preempted.get(0).id()), ShareStatus.Cause.STOPPED, 0);
        assertThat(application.allocate("").completed())
                .extracting(ContainerView::exitStatus)
                .containsExactly(-102);
    }
}
