package pintail.frameworks.flex;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.ShareId;
import pintail.protocol.flex.FlexConfig;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.SchedulerNode;

/**
 * Grows and shrinks NodeManagers with placeholders, which are shares that add to a NodeManager's limits. For the
 * writer's thread.
 */
final class NodeManagerResizer {
    private final Map<ShareId, NodeManagerSizer> sizers = new HashMap<>();
    private final FrameworkContext context;
    private final NodeManagerTasks tasks;
    private final Duration grace;

    private record Manager(FlexTask task, WorkProcess share, NodeManagerSizer sizer) {}

    NodeManagerResizer(FrameworkContext context, NodeManagerTasks tasks, Duration grace) {
        this.context = context;
        this.tasks = tasks;
        this.grace = grace;
    }

    private List<Manager> managers(FlexConfig config) {
        List<Manager> managers = new ArrayList<>();
        for (FlexTask task : tasks.tasks()) {
            tasks.shareOf(task)
                    .filter(share -> share.wanted() && !task.kind().helper())
                    .ifPresent(share -> managers.add(new Manager(
                            task,
                            share,
                            sizers.computeIfAbsent(
                                    share.id(),
                                    id -> new NodeManagerSizer(
                                            context,
                                            id,
                                            YarnResources.of(FlexConfigs.profile(
                                                    config, task.kind().name())),
                                            grace)))));
        }
        sizers.keySet()
                .retainAll(managers.stream().map(manager -> manager.share.id()).collect(toSet()));
        return managers;
    }

    /** A placeholder lasts as long as its NodeManager's share, whose processes may be using it. */
    void review(YarnDeployment yarn) {
        managers(yarn.config()).forEach(manager -> manager.sizer.enforce());
        context.map().processesOf(yarn.work()).stream()
                .filter(share -> share.live() && share.enlargedShare().isPresent())
                .filter(share -> share.enlargedShare()
                        .flatMap(context.map()::find)
                        .filter(WorkProcess::live)
                        .isEmpty())
                .forEach(share -> context.release(share.id(), "its NodeManager has ended"));
    }

    /** Makes a placeholder of a share that has been granted, unless its node has no NodeManager that may grow. */
    boolean extendWith(WorkProcess share, FlexConfig config) {
        Optional<Manager> host = managers(config).stream()
                .filter(manager -> manager.share.node().equals(share.node()) && manager.sizer.mayGrow())
                .findFirst();
        host.ifPresent(manager -> {
            context.extend(manager.share.id(), share.id(), "placeholder for " + manager.share.id());
            manager.sizer.grown();
        });
        return host.isPresent();
    }

    List<Resize> take(FlexConfig config, @Nullable YarnReport report) {
        List<Resize> orders = new ArrayList<>();
        for (Manager manager : managers(config)) {
            NodeManagerTasks.seen(manager.task, report)
                    .ifPresentOrElse(
                            node -> manager.sizer
                                    .take(node, requireNonNull(report).demand().keySet(), tasks.drained(manager.share))
                                    .ifPresent(orders::add),
                            manager.sizer::onNoReport);
        }
        return orders;
    }

    List<Ask> asks(FlexConfig config, YarnReport report) {
        List<PlaceholderRequests.Capacity> capacities = new ArrayList<>();
        for (Manager manager : report.demand().isEmpty() ? List.<Manager>of() : managers(config)) {
            YarnReport.Node seen = NodeManagerTasks.seen(manager.task, report).orElse(null);
            SchedulerNode node = context.map()
                    .find(manager.share.node())
                    .filter(SchedulerNode::inService)
                    .orElse(null);
            if (seen != null && seen.fault().isEmpty() && node != null) {
                YarnResources size = manager.sizer.size();
                YarnResources reach = YarnResources.of(
                                node.capacity().minus(manager.share.placement().resources()))
                        .minus(size);
                capacities.add(new PlaceholderRequests.Capacity(
                        node.name(), size.minus(seen.used()), manager.sizer.mayGrow() ? reach : YarnResources.NONE));
            }
        }
        return PlaceholderRequests.asks(report.demand(), capacities);
    }
}
