package pintail.frameworks.flex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.orchestrator.map.Cron;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.HostPort;
import pintail.protocol.Resources;
import pintail.protocol.WorkId;
import pintail.protocol.api.Drain;
import pintail.protocol.flex.FlexTaskId;
import pintail.protocol.flex.FlexView;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Completion;

class NodeManagerTasksTest extends FlexedCluster {
    @Test
    void aNodeManagerWaitsForTheResourceManagerThenStagesThenIsActive() {
        endpoints = null;
        start("small: 1");
        assertThat(states()).containsExactly("small pending");
        assertThat(task(0).id().value()).startsWith("nm.small.");
        assertThat(liveShares()).isEmpty();

        endpoints = endpointsAt(8000);
        look();
        assertThat(states()).containsExactly("small staging");
        assertThat(shareOf(task(0)).placement().resources()).isEqualTo(Resources.of(3 * Sizes.GIB, 2200));
        assertThat(shareOf(task(0)).placement().preemptable()).isFalse();
        allRegister();
        assertThat(states()).containsExactly("small active");
    }

    @Test
    void aNodeHasOneNodeManagerAndANewNodeGetsTheNext() {
        start("small: 2, zero: 1");
        assertThat(liveShares()).extracting(share -> share.node().value()).containsExactly("n1", "n2");
        assertThat(tasks())
                .filteredOn(task -> task.run().node() == null)
                .extracting(FlexView.Task::note)
                .containsExactly("every node has a NodeManager");
        addNode("n3");
        assertThat(tasks()).extracting(task -> task.run().node().value()).containsExactlyInAnyOrder("n1", "n2", "n3");
        assertThat(tasks()).extracting(each -> each.run().port()).doesNotHaveDuplicates();
    }

    @Test
    void aConstraintHoldsForNodesThatComeLater() {
        start("small: 0");
        up(new FlexTask.Kind("small", false, "HOSTNAME LIKE n-1.*"), 1);
        addNode("an-10");
        assertThat(liveShares()).isEmpty();
        addNode("n-10");
        assertThat(task(0).run().node().value()).isEqualTo("n-10");

        assertThat(down(new FlexTask.Kind("small", false, "hostname LIKE n1"), 1))
                .isEmpty();
        assertThat(down(new FlexTask.Kind("small", false, "hostname LIKE n-.."), 1))
                .hasSize(1);
    }

    @Test
    void flexdownTakesPendingThenStagingThenActiveWithTheFewestMasters() {
        start("small: 2");
        allRegister();
        runs(task(0), 2, 0);
        runs(task(1), 1, 1);
        addNode("n3");
        up(SMALL, 2);
        look();
        List<FlexTaskId> ids = tasks().stream().map(FlexView.Task::id).toList();

        assertThat(down(SMALL, 9)).containsExactly(ids.get(3), ids.get(2), ids.get(0), ids.get(1));
        assertThat(states()).containsExactly("small killable", "small killable", "small killable");
        stopsWhatIsTold();
        assertThat(tasks()).isEmpty();
        assertThat(liveShares()).isEmpty();
    }

    @Test
    void oneThatDiesIsReplacedAtOnceAndThenAfterLongerPauses() {
        start("small: 1");
        allRegister();
        FlexView.Task first = task(0);
        dies(first);
        assertThat(task(0).id()).isEqualTo(first.id());
        assertThat(task(0).run().share()).isGreaterThan(first.run().share());
        look();
        assertThat(resizes)
                .containsExactly(
                        new Resize(new HostPort("localhost", first.run().port()), YarnResources.NONE, Duration.ZERO));

        for (long pause : List.of(500, 1000, 2000)) {
            dies(task(0));
            leap(Duration.ofMillis(pause - 1));
            assertThat(states()).containsExactly("small pending");
            leap(Duration.ofMillis(1));
            assertThat(states()).containsExactly("small staging");
        }
        assertThat(task(0).note()).contains("4 in a row");
    }

    @Test
    void oneThatYarnHasLostIsReplaced() {
        start("small: 1");
        allRegister();
        yarnNodes.clear();
        look();
        pass(60);
        assertThat(shareOf(task(0)).wanted()).isTrue();
        pass(1);
        assertThat(shareOf(task(0)).reason()).contains("does not hear from it");
    }

    @Test
    void tasksOutlastASilentResourceManagerAndFollowOneThatHasMoved() {
        start("small: 1");
        up(HISTORY, 1);
        allRegister();
        endpoints = null;
        leap(Duration.ofHours(1));
        assertThat(liveShares()).hasSize(2).allMatch(WorkProcess::wanted);

        endpoints = endpointsAt(9000);
        look();
        stopsWhatIsTold();
        assertThat(states()).containsExactly("small staging", "history staging");
        assertThat(liveShares())
                .allSatisfy(share -> assertThat(
                                share.frameworkShare().launch().environment().get("FLEX_YARN_SITE"))
                        .contains("127.0.0.1:9000")
                        .doesNotContain(":8000"));
    }

    @Test
    void oneOnADrainedNodeFinishesItsContainersAndThenMoves() {
        start("small: 1");
        allRegister();
        FlexView.Task first = task(0);
        runs(first, 1, 0);
        change(map -> map.put(NodeLifecycle.drain(
                map.find(first.run().node()).orElseThrow(), new Drain(USER, "", now, null, false))));
        pass(2);
        assertThat(resizes)
                .containsExactly(
                        new Resize(new HostPort("localhost", first.run().port()), YarnResources.NONE, null));
        assertThat(shareOf(first).wanted()).isTrue();

        runs(first, 0, 0);
        look();
        stopsWhatIsTold();
        assertThat(task(0).run().node()).isNotNull().isNotEqualTo(first.run().node());
    }

    @Test
    void helpersShareNodesAndKeepToTheirLimit() {
        start("small: 2");
        up(HISTORY, 2);
        allRegister();
        assertThat(states()).containsExactly("small active", "small active", "history active", "history active");
        assertThatThrownBy(() -> up(HISTORY, 1)).hasMessageContaining("maxInstances is 2");
    }

    @Test
    void aWarmStartKeepsTheSharesAndAColdOneLaunchesTheSameTasksAgain() {
        start("small: 1, zero: 1");
        allRegister();
        List<FlexView.Task> before = tasks();
        WorkId framework = yarn().work();
        restartHead();
        pass(1);
        assertThat(tasks()).isEqualTo(before);

        startCold();
        stopsWhatIsTold();
        pass(1);
        assertThat(yarn().work()).isGreaterThan(framework);
        assertThat(tasks())
                .extracting(FlexView.Task::id)
                .isEqualTo(before.stream().map(FlexView.Task::id).toList());
        assertThat(states()).containsExactly("small staging", "zero staging");
    }

    @Test
    void stoppingEndsEverythingForGood() {
        start("small: 1");
        schedule("0 20 * * *", 2);
        frameworks.run(context -> plugin.uninstall(context, yarn(), WorkOutcome.of(Completion.CanceledByUser, "")));
        stopsWhatIsTold();
        restartHead();
        leap(Duration.ofDays(1));
        assertThat(plugin.snapshot()).isEmpty();
        assertThat(liveShares()).isEmpty();
    }

    private void schedule(String cron, int instances) {
        frameworks.run(context -> plugin.reschedule(
                context, yarn(), schedule -> schedule.add(Cron.checked(cron, ZoneOffset.UTC), SMALL, instances, now)));
    }

    @Test
    void schedulesSetANumberAndOfMissedTimesOnlyTheLastCounts() {
        start("small: 0");
        schedule("0 20 * * *", 2);
        schedule("0 6 * * *", 0);
        leap(Duration.ofHours(10).minusSeconds(1));
        assertThat(tasks()).isEmpty();
        pass(1);
        List<FlexView.Task> night = tasks();
        assertThat(night).hasSize(2);

        now = now.plus(Duration.ofDays(400));
        restartHead();
        pass(1);
        assertThat(tasks()).as("no morning that was missed has taken them down").isEqualTo(night);

        now = now.plus(Duration.ofDays(3).plusHours(11));
        restartHead();
        pass(1);
        assertThat(states()).containsExactly("small killable", "small killable");
        stopsWhatIsTold();
        blocked = true;
        leap(Duration.ofHours(14));
        assertThat(tasks()).isEmpty();
    }
}
