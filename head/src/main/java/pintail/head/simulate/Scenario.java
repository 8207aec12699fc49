package pintail.head.simulate;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.state.Settings;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.classes.ClassesParser;
import pintail.resourcemanager.classes.Nodepool;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.policy.Policy;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.pools.PoolTree;

/**
 * The cluster that a trace is replayed on.
 *
 * @param node what each of the nodes has
 * @param initialization how long a job process takes from its launch until it can run items
 */
record Scenario(int nodes, Resources node, Policy policy, Settings settings, Duration initialization) {
    /** How many processes of this size the empty cluster holds. */
    long slotsFor(Resources process) {
        return nodes
                * process.amounts().entrySet().stream()
                        .mapToLong(need -> node.get(need.getKey()) / need.getValue())
                        .min()
                        .orElseThrow();
    }

    /** Gives the root pool this order and placement, which the pools that have none of their own inherit. */
    Scenario with(Pool.@Nullable Order order, Pool.@Nullable Placement placement) {
        Pool root = policy.pools().find(PoolPath.ROOT).orElseThrow();
        Pool.Preferences preferences = new Pool.Preferences(
                order == null ? root.preferences().order() : order,
                placement == null ? root.preferences().placement() : placement);
        Pool changed = new Pool(
                root.path(),
                root.quota(),
                root.guarantee(),
                root.distribution(),
                root.access(),
                preferences,
                root.tags());
        return with(policy.pools().with(changed));
    }

    Scenario with(PoolTree pools) {
        return new Scenario(nodes, node, policy.with(pools), settings, initialization);
    }

    /** One class in one FIFO pool. A job takes all that it can use at once, so it has nothing to take back later. */
    Scenario firstComeFirstServed() {
        List<Nodepool> everyNode = Classes.builtIn().nodepools();
        SchedulingClass only = new SchedulingClass(
                "normal",
                SchedulingClass.Kind.FAIR_SHARE,
                10,
                100,
                everyNode.get(0).name(),
                List.of(),
                new SchedulingClass.Growth(ClassesParser.NO_CAP, false),
                false);
        Classes classes = new Classes(
                new TreeMap<>(Map.of(only.name(), only)),
                new TreeMap<>(Map.of(only.kind(), only.name())),
                everyNode,
                new TreeMap<>());
        Policy plain = Policy.initial(Instant.EPOCH).with(classes);
        return new Scenario(nodes, node, plain, settings, initialization).with(Pool.Order.FIFO, null);
    }
}
