package pintail.resourcemanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.resourcemanager.policy.SchedulerSettings;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.ProcessNeeds;

class OffersTest {
    private final TestCluster cluster = new TestCluster();

    private static ProcessNeeds needs(String each) {
        return new ProcessNeeds(new Resources(Quota.parse(each).bounds()), List.of());
    }

    private static Ask fair(int count, String each) {
        return Ask.of(each, Ask.Kind.FAIR, count, needs(each));
    }

    private static Ask spare(int count) {
        return Ask.of("spare", Ask.Kind.SPARE, count, needs("memory=32M,cpus=0.01"));
    }

    private static Ask declinedAt(long second) {
        return new Ask("spare", Ask.Kind.SPARE, 9, spare(1).needs(), Set.of(), Instant.ofEpochSecond(second));
    }

    private static List<String> sharesOf(TestCluster.Work work) {
        return work.processes().stream()
                .map(share -> share.placement().node() + " " + share.placement().resources())
                .toList();
    }

    @Test
    void frameworksShareByTheirDominantResources() {
        cluster.node("n1", "cpus=9,memory=18G");
        cluster.submit("ann").asking(fair(99, "cpus=1,memory=4G"));
        cluster.submit("bob").asking(fair(99, "cpus=3,memory=1G"));

        assertThat(cluster.settled()).containsExactly(3, 2);
    }

    @Test
    void aClassWeighsAFrameworkAsItDoesAJob() {
        cluster.node("n1", "cpus=12");
        cluster.submit("ann").asking(fair(99, "cpus=1"));
        cluster.submit("ann").asking(fair(99, "cpus=1")).inClass("high");

        assertThat(cluster.settled()).containsExactly(4, 8);
    }

    @Test
    void aJobAndAFrameworkEachTakeTheirHalfBackFromTheOther() {
        cluster.node("n1", "cpus=8");
        TestCluster.Work first = cluster.submit("ann").asking(fair(99, "cpus=1,memory=1G"));
        cluster.settle();
        cluster.submit("bob");
        assertThat(cluster.settled()).containsExactly(4, 4);

        first.end();
        cluster.settle();
        cluster.submit("ann").asking(Ask.of("claim", Ask.Kind.CLAIM, 99, needs("cpus=1,memory=1G")));
        assertThat(cluster.settled()).containsExactly(4, 4);
    }

    @Test
    void aFirmShareIsNeverPreempted() {
        cluster.node("n1", "cpus=4");
        TestCluster.Work framework =
                cluster.submit("ann").asking(Ask.of("master", Ask.Kind.FIRM, 1, needs("cpus=3")), fair(9, "cpus=1"));
        cluster.settle();
        cluster.submit("bob").reservation().each("cpus=1");
        cluster.submit("eve").reservation().each("cpus=1");

        assertThat(cluster.settled()).containsExactly(1, 1, 0);
        assertThat(sharesOf(framework)).containsExactly("n1 cpus=3");
    }

    @Test
    void anAskThatCannotBeMetSaysWhyAndLetsTheNextThrough() {
        cluster.node("n1", "cpus=4").node("n2", "cpus=4");
        TestCluster.Work framework = cluster.submit("ann")
                .asking(
                        fair(1, "cpus=5"),
                        new Ask("small", Ask.Kind.FAIR, 2, needs("cpus=1"), Set.of(new NodeName("n1")), null));
        cluster.settle();

        assertThat(sharesOf(framework)).containsExactly("n2 cpus=1", "n2 cpus=1");
        assertThat(framework.why().reason()).startsWith("no node is large enough");
    }

    @Test
    void whatIsLeftIsOfferedWithinTheQuota() {
        cluster.node("n1", "cpus=8").pool("root.main", "memory=10G", "");
        cluster.submit("bob").reservation().each("cpus=3");
        TestCluster.Work framework = cluster.submit("ann").asking(spare(9));
        cluster.settle();

        assertThat(sharesOf(framework)).containsExactly("n1 cpus=5,memory=9G");
    }

    @Test
    void aSpareOfferYieldsToAnyWorkBeforeAProcessIsPreempted() {
        cluster.node("n1", "cpus=4").node("n2", "cpus=4");
        TestCluster.Work job = cluster.submit("bob").wanting(4).on("hostname=n1");
        TestCluster.Work hoarder = cluster.submit("ann").asking(spare(1)).inClass("fixed");
        cluster.settle();
        assertThat(hoarder.held()).isOne();

        TestCluster.Work late = cluster.submit("eve").wanting(4).inClass("background");
        cluster.settle();

        assertThat(List.of(job.held(), hoarder.held(), late.held())).containsExactly(4, 0, 4);
        assertThat(cluster.evictions)
                .extracting(eviction -> eviction.share().work())
                .containsExactly(hoarder.id);
    }

    @Test
    void anIdleFrameworkDoesNotHoldOtherUsersToHalfTheCluster() {
        cluster.node("n1", "cpus=8");
        cluster.submit("ann").asking(spare(9));
        cluster.settle();
        TestCluster.Work first = cluster.submit("bob").reservation().each("cpus=4");
        TestCluster.Work second = cluster.submit("bob").reservation().each("cpus=4");
        cluster.settle();

        assertThat(List.of(first.held(), second.held())).containsExactly(1, 1);
    }

    @Test
    void thoseWhoDeclineComeAfterOneWhoTakesAndThenInTurn() {
        cluster.node("n1", "cpus=4").node("n2", "cpus=4").node("n3", "cpus=4");
        List<TestCluster.Work> decliners = IntStream.range(0, 20)
                .mapToObj(number -> cluster.submit("user" + number).asking(declinedAt(100 - number)))
                .toList();
        TestCluster.Work busy = cluster.submit("ann").asking(fair(1, "cpus=3"), spare(1));
        cluster.settle();

        assertThat(busy.held()).isEqualTo(2);
        assertThat(decliners)
                .filteredOn(decliner -> decliner.held() > 0)
                .containsExactly(decliners.get(18), decliners.get(19));
    }

    @Test
    void roomThatIsKeptForLargeWorkIsNotOffered() {
        cluster.node("n1", "cpus=4");
        cluster.submit("bob").reservation().each("cpus=2");
        cluster.settle();
        cluster.submit("bob").reservation().each("cpus=3");
        TestCluster.Work framework = cluster.submit("ann").asking(spare(9));
        cluster.settle();

        assertThat(framework.held()).isZero();
    }

    @Test
    void aNewMasterTakesThePlaceOfOneOfItsOwnContainers() {
        cluster.node("n1", "cpus=4");
        TestCluster.Work application = cluster.submit("ann").asking(fair(4, "cpus=1"));
        cluster.settle();
        application.asking(Ask.of("master", Ask.Kind.FIRM, 1, needs("cpus=0.5")));
        cluster.settle();

        assertThat(sharesOf(application)).containsExactly("n1 cpus=1", "n1 cpus=1", "n1 cpus=1", "n1 cpus=0.5");
    }

    @Test
    void aFirstContainerGetsInAsAJobsFirstProcessWould() {
        cluster.node("n1", "cpus=8");
        TestCluster.Work job = cluster.submit("bob");
        TestCluster.Work application =
                cluster.submit("ann").asking(Ask.of("master", Ask.Kind.FIRM, 1, needs("cpus=0.5")));
        cluster.settle();
        application.asking(fair(1, "cpus=6"));
        cluster.settle();

        assertThat(List.of(job.held(), application.held())).containsExactly(1, 2);
    }

    @Test
    void anOfferNeverCostsAJobItsLastProcess() {
        cluster.node("n1", "cpus=1");
        TestCluster.Work older = cluster.submit("ann").asking();
        cluster.submit("bob");
        cluster.settle();
        older.asking(Ask.of("claim", Ask.Kind.CLAIM, 1, needs("cpus=1")));

        assertThat(cluster.settled()).containsExactly(0, 1);
    }

    @Test
    void workThatWaitsForALicenceLeavesTheRestOnOffer() {
        TestCluster licensed =
                new TestCluster(new SchedulerSettings(Quota.parse("licence=1"), null)).node("n1", "cpus=4");
        licensed.submit("bob").reservation().each("licence=1");
        licensed.submit("bob").reservation().each("licence=1");
        licensed.submit("ann").asking(spare(1));

        assertThat(licensed.settled()).containsExactly(1, 0, 1);
    }

    @Test
    void aJobPreemptsNoMoreOfAFrameworkThanItsProcessAndDriverNeed() {
        cluster.node("n1", "cpus=5,memory=4G");
        TestCluster.Work yarn = cluster.submit("ann")
                .inClass("urgent")
                .asking(
                        Ask.of("manager", Ask.Kind.FIRM, 1, needs("cpus=0.2,memory=512M")),
                        fair(3, "cpus=1,memory=640M"));
        cluster.settle();
        TestCluster.Work job = cluster.submit("bob")
                .inClass("background")
                .each("cpus=0.1,memory=2432M")
                .wanting(1);
        cluster.settle();

        assertThat(List.of(job.held(), yarn.held(), cluster.evictions.size())).containsExactly(1, 2, 2);
    }
}
