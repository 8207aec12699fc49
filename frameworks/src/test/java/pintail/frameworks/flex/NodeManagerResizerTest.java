package pintail.frameworks.flex;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.HostPort;
import pintail.protocol.Resources;
import pintail.protocol.WorkId;
import pintail.protocol.flex.FlexView;
import pintail.protocol.units.Sizes;

class NodeManagerResizerTest extends FlexedCluster {
    private FlexView.Task zeroWith(int containers) {
        start("zero: 1");
        allRegister();
        demand.put(CONTAINER, (long) containers);
        pass(2);
        demand.clear();
        runs(task(0), containers, 0);
        look();
        resizes.clear();
        return task(0);
    }

    @Test
    void itClaimsBeforeItGrowsAndOnlyWhatTheFixedOneCannotTake() {
        start("small: 1, zero: 1");
        allRegister();
        demand.put(CONTAINER, 5L);
        look();
        assertThat(placeholders())
                .hasSize(3)
                .allMatch(share -> share.node().equals(task(1).run().node())
                        && share.placement().preemptable());
        assertThat(resizes).isEmpty();
        pass(5);
        assertThat(placeholders()).hasSize(3);
        assertThat(resizes)
                .containsExactly(
                        new Resize(new HostPort("localhost", task(1).run().port()), CONTAINER.times(3), null));
        assertThat(task(1).run().size()).isEqualTo(Resources.of(3 * Sizes.GIB, 3000));
    }

    @Test
    void itDoesNotGrowForContainersThatItsNodeCouldNeverHold() {
        start("zero: 1");
        allRegister();
        demand.put(new YarnResources(7169, 1), 1L);
        demand.put(new YarnResources(128, 8), 1L);
        look();
        assertThat(published
                        .find(yarn().work())
                        .orElseThrow()
                        .status()
                        .frameworkStatus()
                        .asks())
                .isEmpty();
        demand.put(new YarnResources(7168, 7), 2L);
        pass(2);
        assertThat(sizeInYarn(task(0))).isEqualTo(new YarnResources(7168, 7));
    }

    @Test
    void itReleasesOnlyAfterYarnHasShrunk() {
        FlexView.Task zero = zeroWith(3);
        pass(60);
        assertThat(placeholders()).hasSize(3);

        runs(zero, 1, 0);
        obeys = false;
        pass(20);
        assertThat(resizes).isNotEmpty().allMatch(order -> order.size().equals(CONTAINER) && order.timeout() == null);
        assertThat(placeholders()).hasSize(3);
        obeys = true;
        pass(3);
        assertThat(placeholders()).hasSize(1);

        runs(zero, 0, 0);
        pass(6);
        assertThat(sizeInYarn(zero)).isEqualTo(YarnResources.NONE);
        assertThat(placeholders()).isEmpty();
    }

    @Test
    void aContainerThatSlipsInAsItShrinksKeepsItsPlaceholder() {
        FlexView.Task zero = zeroWith(2);
        runs(zero, 0, 0);
        pass(4);
        assertThat(sizeInYarn(zero)).isEqualTo(YarnResources.NONE);
        runs(zero, 1, 0);
        pass(10);
        assertThat(placeholders()).hasSize(1);
        assertThat(sizeInYarn(zero)).isEqualTo(CONTAINER);
    }

    @Test
    void capacityThatYarnLeavesUnusedGoesBackAndIsNotClaimedAgainAtOnce() {
        start("zero: 1");
        allRegister();
        demand.put(CONTAINER, 2L);
        pass(25);
        assertThat(placeholders()).hasSize(2);
        pass(15);
        assertThat(placeholders()).isEmpty();
        leap(Duration.ofMinutes(2));
        assertThat(placeholders()).hasSize(2);
    }

    @Test
    void aNewHeadKeepsThePlaceholdersAndOrdersASizeThatYarnHasForgotten() {
        FlexView.Task zero = zeroWith(2);
        restartHead();
        yarnNodes.compute(
                zero.run().port(),
                (port, node) -> new YarnReport.Node(node.id(), YarnResources.NONE, node.used(), 2, 0, ""));
        pass(10);
        assertThat(placeholders()).hasSize(2);
        assertThat(sizeInYarn(zero)).isEqualTo(CONTAINER.times(2));
    }

    @Test
    void placeholdersEndWithTheirNodeManager() {
        dies(zeroWith(2));
        assertThat(placeholders()).isEmpty();
    }

    @Test
    void aPreemptionShrinksYarnWithATimeoutAndBetterWorkGetsTheMemory() {
        FlexView.Task zero = zeroWith(6);
        WorkId better = reserve("3G", zero.run().node());
        assertThat(placeholders()).filteredOn(WorkProcess::wanted).hasSize(4);
        pass(3);
        assertThat(resizes)
                .containsExactly(new Resize(
                        new HostPort("localhost", zero.run().port()), CONTAINER.times(4), Duration.ofMillis(2500)));
        assertThat(published.processesOf(better)).as("while the containers run").isEmpty();

        runs(zero, 4, 0);
        pass(2);
        assertThat(published.processesOf(better)).hasSize(1);
        pass(20);
        assertThat(placeholders()).hasSize(4);
        assertThat(shareOf(zero).wanted()).isTrue();
    }

    @Test
    void aPreemptionStopsTheNodeManagerIfYarnCannotBeReached() {
        FlexView.Task zero = zeroWith(6);
        endpoints = null;
        WorkId better = reserve("3G", zero.run().node());
        pass(8);
        assertThat(shareOf(zero).wanted()).isTrue();
        pass(1);
        assertThat(shareOf(zero).wanted()).isFalse();
        assertThat(published.processesOf(better))
                .as("until its processes are gone")
                .isEmpty();
        stopsWhatIsTold();
        assertThat(published.processesOf(better)).hasSize(1);
    }
}
