package pintail.resourcemanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.node.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.units.Sizes;
import pintail.resourcemanager.view.ClusterView;
import pintail.resourcemanager.view.Demand;
import pintail.resourcemanager.view.Machine;
import pintail.resourcemanager.view.Share;

class SchedulerTest {
    private static final UserName OPS = new UserName("ops");
    private static final Resources ONE_CPU = Resources.of(Sizes.GIB, 1000);

    private final ClusterView view = new ClusterView();
    private int shares;

    @BeforeEach
    void twoNodesOfThreeCpus() {
        for (String name : List.of("n1", "n2")) {
            Inventory inventory = new Inventory(
                    Resources.of(16 * Sizes.GIB, 3000), List.of(), new TreeMap<>(), Enforcement.POLLING, null, "");
            view.put(new Machine(new NodeName(name), inventory, true));
        }
    }

    private void wants(int work, int most) {
        view.put(new Demand(new WorkId(work), OPS, ONE_CPU, new Demand.Appetite(1, most, true), true, null));
    }

    private List<Integer> settle() {
        for (Plan plan = Scheduler.plan(view);
                !plan.grants().isEmpty() || !plan.evictions().isEmpty();
                plan = Scheduler.plan(view)) {
            plan.evictions().forEach(eviction -> view.remove(eviction.share()));
            plan.grants()
                    .forEach(grant -> grant.placements()
                            .forEach(at -> view.put(new Share(
                                    new ShareId(grant.work(), ++shares),
                                    OPS,
                                    at.role(),
                                    at.node(),
                                    at.resources(),
                                    false,
                                    Share.Activity.NONE))));
        }
        return view.demands().stream()
                .map(demand -> view.sharesOf(demand.work()).size())
                .toList();
    }

    @Test
    void jobsShareEquallyAndPassOnWhatTheyCannotUse() {
        wants(1, 100);
        assertThat(settle()).containsExactly(6);
        wants(2, 100);
        assertThat(settle()).containsExactly(3, 3);
        wants(3, 100);
        assertThat(settle()).containsExactly(2, 2, 2);
    }

    @Test
    void workThatFitsNoNodeSaysSo() {
        view.put(new Demand(
                new WorkId(1), OPS, Resources.of(Sizes.GIB, 4000), new Demand.Appetite(1, 1, false), false, null));
        assertThat(Scheduler.plan(view).waits().values())
                .containsExactly("no node is large enough: a process needs cpus 4, and the largest node has 3");
    }
}
