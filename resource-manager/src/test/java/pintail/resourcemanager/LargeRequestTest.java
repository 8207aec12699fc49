package pintail.resourcemanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.resourcemanager.view.Plan;

/** Large requests do not starve, and the room that they wait for is not wasted. */
class LargeRequestTest {
    private final TestCluster cluster = new TestCluster().node("n1", "cpus=4,gpus=1");

    @Test
    void aStreamOfSmallReservationsDoesNotPassALargeOne() {
        Deque<TestCluster.Work> small = new ArrayDeque<>();
        IntStream.range(0, 4).forEach(each -> small.add(cluster.submit("ann").reservation()));
        cluster.settle();
        TestCluster.Work large = cluster.submit("ann").reservation().each("cpus=4");
        for (int ended = 0; ended < 4; ended++) {
            assertThat(large.held()).isZero();
            small.remove().end();
            small.add(cluster.submit("ann").reservation());
            cluster.settle();
        }
        assertThat(large.held()).isOne();
    }

    @Test
    void workThatEndsInTimeOrCanBePreemptedIsBackfilled() {
        TestCluster.Work blocker = cluster.submit("ann").reservation().limitedTo("2h");
        cluster.settle();
        cluster.submit("ann").reservation().each("cpus=4");
        cluster.submit("ann").reservation().limitedTo("3h");
        TestCluster.Work brief = cluster.submit("ann").reservation().limitedTo("1h");
        cluster.submit("ann");
        assertThat(cluster.settled()).containsExactly(1, 0, 0, 1, 2);
        blocker.end();
        brief.end();
        assertThat(cluster.settled()).containsExactly(1, 0, 0);
    }

    @Test
    void aHoldDoesNotStarveTheJobWhoseDriverItWaitsFor() {
        TestCluster.Work job = cluster.submit("ann").inClass("fixed").wanting(1);
        cluster.settle();
        cluster.submit("ann").reservation().inClass("reserve");
        assertThat(cluster.settled()).containsExactly(1, 0);
        cluster.crash(job.processes().get(0));
        assertThat(cluster.settled()).containsExactly(1, 0);
        job.end();
        assertThat(cluster.settled()).containsExactly(1);
    }

    @Test
    void nothingIsHeldForWorkThatNeedsANodeThatIsDown() {
        cluster.node("n2", "cpus=4");
        cluster.put(TestCluster.down(cluster.machines.get(new NodeName("n2"))));
        cluster.submit("ann").inClass("fixed").processes(5, 9, 9);
        cluster.submit("ann").reservation();
        assertThat(cluster.settled()).containsExactly(0, 1);
    }

    @Test
    void theDriverLimitKeepsNoClassFromItsShare() {
        cluster.node("n1", "cpus=4,memory=8G");
        IntStream.range(0, 4)
                .forEach(each -> cluster.submit("ann").inClass("background").wanting(1));
        cluster.settle();
        cluster.submit("ann").inClass("urgent");
        assertThat(cluster.settled()).containsExactly(1, 0, 0, 0, 3);
    }

    @Test
    void waitingGpuWorkKeepsNobodyOffIdleCores() {
        cluster.submit("ann").reservation().each("cpus=1,gpus=1");
        cluster.submit("ann").reservation().each("cpus=1,gpus=1");
        cluster.submit("ann").reservation().each("cpus=3");
        assertThat(cluster.settled()).containsExactly(1, 0, 1);
    }

    @Test
    void aLargeJobGetsItsFirstProcessFromAJobOfSmallOnes() {
        cluster.submit("ann");
        cluster.settle();
        cluster.submit("bob").each("cpus=3");
        assertThat(cluster.settled()).containsExactly(1, 1);
    }

    @Test
    void smallJobsAreMovedTogetherToFreeANode() {
        cluster.node("n2", "cpus=4");
        List.of("ann", "bob", "cy", "di").forEach(user -> cluster.submit(user).wanting(1));
        cluster.settle();
        cluster.submit("ed").each("cpus=4");
        assertThat(cluster.settled()).containsExactly(1, 1, 1, 1, 1);
        assertThat(cluster.evictions)
                .extracting(Plan.Eviction::detail)
                .containsExactly("moved to make room for job 5", "moved to make room for job 5");
    }
}
