package pintail.resourcemanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.resourcemanager.view.Plan;
import pintail.resourcemanager.view.Share;

/** What a user's work may do to the same user's jobs. */
class OwnWorkTest {
    private final TestCluster cluster = new TestCluster().node("n1", "cpus=2").node("n2", "cpus=2");

    private TestCluster.Work fillWith(TestCluster.Work job) {
        cluster.settle();
        return job;
    }

    private void rounds() {
        IntStream.range(0, 5).forEach(round -> cluster.round());
    }

    @Test
    void oneProcessRetiresForItHoweverLongThatTakes() {
        TestCluster.Work job = fillWith(cluster.submit("ann"));
        TestCluster.Work run = cluster.submit("ann").reservation();
        rounds();

        assertThat(cluster.evictions).singleElement().matches(Plan.Eviction::graceful);
        assertThat(run.why().reason())
                .contains("process " + cluster.evictions.get(0).share(), "running items end");
        assertThat(cluster.settled()).containsExactly(3, 1);
        assertThat(job.held()).isEqualTo(3);
    }

    @Test
    void aHigherPriorityDoesNotWait() {
        fillWith(cluster.submit("ann"));
        cluster.submit("ann").reservation().priority(1);
        rounds();

        assertThat(cluster.evictions).singleElement().matches(eviction -> !eviction.graceful());
    }

    @Test
    void theRoomThatSomeProcessesHaveLeftIsKeptWhileOthersFinish() {
        TestCluster.Work job = fillWith(cluster.submit("ann"));
        cluster.submit("ann").reservation().each("cpus=2");
        rounds();
        cluster.progress(share -> share.id().equals(cluster.evictions.get(0).share()));
        rounds();

        assertThat(job.held()).isEqualTo(2);
        assertThat(cluster.settled()).containsExactly(2, 1);
        assertThat(cluster.evictions).hasSize(2);
    }

    @Test
    void anOwnersPatienceDoesNotShieldAProcessFromOthers() {
        fillWith(cluster.submit("ann").inClass("low").each("cpus=2").on("hostname=n1"));
        cluster.submit("ann").reservation().each("cpus=0.5").on("hostname=n1");
        rounds();
        cluster.submit("bob").reservation().on("hostname=n1");
        rounds();

        assertThat(cluster.evictions).extracting(Plan.Eviction::graceful).containsExactly(true, false);
    }

    @Test
    void workFromAShareBorrowsItsCpusOnceAndKeepsThemWhenTheShareEnds() {
        TestCluster.Work job = fillWith(cluster.submit("ann"));
        Share origin = job.processes().get(3);
        List<TestCluster.Work> runs = IntStream.range(0, 5)
                .mapToObj(run -> cluster.submit("ann").reservation().priority(9).submittedFrom(origin))
                .toList();

        assertThat(cluster.settled()).containsExactly(4, 1, 1, 1, 1, 0);
        assertThat(cluster.evictions).isEmpty();
        assertThat(runs.get(0).processes().get(0).placement().node())
                .isEqualTo(origin.placement().node());

        runs.get(0).end();
        assertThat(cluster.settled()).containsExactly(4, 1, 1, 1, 1);

        job.end();
        cluster.submit("bob");
        assertThat(cluster.settled()).containsExactly(1, 1, 1, 1, 0);
    }

    @Test
    void workThatWaitsForItsOriginsMemoryIsToldTheRemedyWhichWorks() {
        TestCluster.Work job = fillWith(cluster.submit("ann").each("cpus=1,memory=31G"));
        TestCluster.Work run = cluster.submit("ann")
                .reservation()
                .each("cpus=1,memory=8G")
                .submittedFrom(job.processes().get(0));

        assertThat(cluster.settled()).containsExactly(4, 0);
        assertThat(run.why().reason())
                .contains("submitted from job 1, which holds memory", "`ducc modify 1 --processes N`");

        job.processes(1, 1000, 3);
        assertThat(cluster.settled()).containsExactly(3, 1);
    }

    @Test
    void aQuotaCountsBorrowedCpusOnce() {
        cluster.pool("root.main.small", "cpus=1", "");
        TestCluster.Work job = fillWith(cluster.submit("ann").inPool("root.main.small"));
        cluster.submit("ann")
                .reservation()
                .inPool("root.main.small")
                .submittedFrom(job.processes().get(0));

        assertThat(cluster.settled()).containsExactly(1, 1);
        assertThat(cluster.evictions).isEmpty();
    }
}
