package pintail.resourcemanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.Quota;
import pintail.protocol.api.Wait;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.policy.SchedulerSettings;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.view.SchedulerNode;
import pintail.resourcemanager.view.Share;

/** For each kind of reason: the work waits and says so, and lifting that obstacle alone lets it have its process. */
class WaitReasonsTest {
    private final TestCluster cluster =
            new TestCluster(new SchedulerSettings(Quota.parse("licence=1"), null)).node("n1", "cpus=4", "rack=a");

    private Wait waitsUntil(TestCluster.Work work, Wait.Kind kind, String reason, Runnable lift) {
        cluster.round();
        int held = work.held();
        Wait wait = work.why();
        assertThat(wait.kind()).isEqualTo(kind);
        assertThat(wait.reason()).contains(reason);
        assertThat(cluster.round()).isFalse();
        lift.run();
        cluster.round();
        assertThat(work.held()).isGreaterThan(held);
        return wait;
    }

    private TestCluster.Work run(String user, String resources) {
        return cluster.submit(user).reservation().each(resources);
    }

    @Test
    void resources() {
        TestCluster.Work holder = run("ann", "cpus=3");
        cluster.node("n2", "cpus=1", "rack=a").node("n3", "cpus=4", "rack=b");
        cluster.settle();
        run("ann", "cpus=3");
        Wait wait = waitsUntil(
                run("ann", "cpus=2").on("rack=a"), Wait.Kind.RESOURCES, "not enough free cpus (1 node)", holder::end);
        assertThat(wait.ruledOut())
                .isEqualTo(
                        Map.of("fails constraint rack=a", 1, "not enough free cpus", 1, "too little cpus in all", 1));
        assertThat(wait.holders()).containsExactly(new Wait.Holder(holder.id, holder.user, 1, "cpus=3,memory=1G"));
    }

    @Test
    void aSizeThatNoNodeHas() {
        assertThat(waitsUntil(
                                run("ann", "cpus=5"),
                                Wait.Kind.RESOURCES,
                                "the largest node has 4",
                                () -> cluster.node("n2", "cpus=8"))
                        .never())
                .isTrue();
    }

    @Test
    void aConstraint() {
        waitsUntil(
                run("ann", "cpus=1").on("rack=b*"),
                Wait.Kind.PLACEMENT,
                "fails constraint rack=b* (1 node)",
                () -> cluster.node("n1", "cpus=4", "rack=b2"));
    }

    @Test
    void aNodeThatIsDown() {
        SchedulerNode node = cluster.machines.get(new NodeName("n1"));
        cluster.put(TestCluster.down(node));
        waitsUntil(run("ann", "cpus=1"), Wait.Kind.PLACEMENT, "down (1 node)", () -> cluster.put(node));
    }

    @Test
    void aClass() {
        cluster.withClass("club", SchedulingClass.Kind.FAIR_SHARE, 10, "--default--", "bob");
        waitsUntil(
                cluster.submit("ann").inClass("club"),
                Wait.Kind.CLASS,
                "class club is not open to ann",
                () -> cluster.withClass("club", SchedulingClass.Kind.FAIR_SHARE, 10, "--default--"));
    }

    @Test
    void aPool() {
        cluster.access("root.main", new Pool.Access(List.of(), new TreeMap<>(), Instant.EPOCH, Duration.ZERO));
        waitsUntil(
                run("ann", "cpus=1"),
                Wait.Kind.POOL,
                "pool root.main has expired",
                () -> cluster.access("root.main", new Pool.Access(List.of(), new TreeMap<>(), Instant.EPOCH, null)));
    }

    @Test
    void aQuota() {
        cluster.pool("root.main", "cpus=2", "");
        run("ann", "cpus=2");
        waitsUntil(
                run("ann", "cpus=1"),
                Wait.Kind.QUOTA,
                "the quota of pool root.main is cpus=2, of which 2 is in use, and it needs 1 more",
                () -> cluster.pool("root.main", "cpus=3", ""));
    }

    @Test
    void aQuotaWithNoRoomForTheDriver() {
        cluster.pool("root.main", "memory=1G", "");
        assertThat(waitsUntil(
                                cluster.submit("ann"),
                                Wait.Kind.QUOTA,
                                "it needs memory=1.25G to start",
                                () -> cluster.pool("root.main", "memory=2G", ""))
                        .never())
                .isTrue();
    }

    @Test
    void aUsersLimit() {
        cluster.access(
                "root.main",
                new Pool.Access(List.of(), new TreeMap<>(Map.of("*", Quota.parse("cpus=1"))), Instant.EPOCH, null));
        TestCluster.Work first = run("ann", "cpus=1");
        run("bob", "cpus=1");
        waitsUntil(run("ann", "cpus=1"), Wait.Kind.USER_LIMIT, "the limit of ann in pool root.main", first::end);
    }

    @Test
    void theAllotment() {
        TestCluster.Work other = run("bob", "cpus=1");
        run("ann", "cpus=2");
        waitsUntil(run("ann", "cpus=1"), Wait.Kind.ALLOTMENT, "half the cluster", other::end);
    }

    @Test
    void aSitesResource() {
        TestCluster.Work holder = run("ann", "licence=1");
        waitsUntil(run("ann", "licence=1"), Wait.Kind.SITE_RESOURCE, "licence=1", holder::end);
    }

    @Test
    void aHold() {
        run("ann", "cpus=1");
        TestCluster.Work large = run("ann", "cpus=4");
        waitsUntil(run("ann", "cpus=1"), Wait.Kind.HELD, "kept for reservation 2", large::end);
    }

    @Test
    void aPreemption() {
        cluster.submit("ann");
        cluster.settle();
        waitsUntil(run("bob", "cpus=1"), Wait.Kind.PREEMPTION, "leaving", () -> cluster.progress(Share::leaving));
    }

    @Test
    void theDriverLimit() {
        cluster.node("n1", "cpus=8,memory=8G");
        List<TestCluster.Work> jobs = IntStream.range(0, 5)
                .mapToObj(each -> cluster.submit("ann").wanting(1))
                .toList();
        waitsUntil(jobs.get(4), Wait.Kind.DRIVER_LIMIT, "4 jobs", jobs.get(0)::end);
    }

    @Test
    void initialization() {
        waitsUntil(
                cluster.submit("ann").slowToStart(),
                Wait.Kind.INITIALIZATION,
                "initializing",
                () -> cluster.progress(share -> true));
    }

    @Test
    void theProcessLimit() {
        TestCluster.Work job = cluster.submit("ann").processes(1, 9, 1);
        cluster.settle();
        waitsUntil(job, Wait.Kind.PROCESS_LIMIT, "limit of 1 process", () -> job.processes(1, 9, 2));
    }
}
