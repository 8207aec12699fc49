package pintail.frameworks.flex;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.FrameworkContext;
import pintail.frameworks.RecordStore;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.flex.FlexTaskId;
import pintail.protocol.flex.FlexView;
import pintail.protocol.text.Refusal;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.ProcessNeeds;
import pintail.resourcemanager.view.SchedulerNode;

/**
 * Stores the NodeManagers and helpers that are wanted, asks for their shares and launches them. For the writer's
 * thread.
 */
final class NodeManagerTasks {
    /** Below Linux's ephemeral range. A task whose port is taken fails, and gets another. */
    private static final int FIRST_PORT = 24_000;

    private static final int PORTS = 8000;
    private static final int MAX_KINDS = 100;

    private final Map<String, LikeConstraint> constraints = new HashMap<>();

    private final FrameworkContext context;
    private final RecordStore<FlexTask> store;

    NodeManagerTasks(FrameworkContext context) {
        this.context = context;
        this.store = context.store("flex-tasks", FlexTask.class);
    }

    /** The oldest first. */
    List<FlexTask> tasks() {
        return store.all().values().stream()
                .sorted(Comparator.comparingLong(FlexTask::sequence))
                .toList();
    }

    Optional<WorkProcess> shareOf(FlexTask task) {
        return Optional.ofNullable(task.run()).flatMap(run -> context.map().find(run.share()));
    }

    static Optional<YarnReport.Node> seen(FlexTask task, @Nullable YarnReport report) {
        FlexTask.Run run = task.run();
        return run == null || report == null || task.kind().helper()
                ? Optional.empty()
                : Optional.ofNullable(report.nodes().get(run.port()));
    }

    List<FlexTaskId> add(FlexTask.Kind kind, int count) {
        if (store.all().size() + (long) count > FlexConfigs.MAX_TASKS) {
            throw Refusal.invalid("instances: there can be at most " + FlexConfigs.MAX_TASKS + " tasks in all")
                    .about("instances");
        }
        List<FlexTask> tasks = tasks();
        if (!kind.constraint().isEmpty()
                && tasks.stream()
                                .map(FlexTask::kind)
                                .filter(other -> !other.equals(kind))
                                .distinct()
                                .count()
                        >= MAX_KINDS) {
            throw Refusal.invalid("constraints: there can be at most " + MAX_KINDS + " different ones")
                    .about("constraints");
        }
        long last = tasks.isEmpty() ? 0 : tasks.get(tasks.size() - 1).sequence();
        List<FlexTaskId> added = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            FlexTaskId id = new FlexTaskId((kind.helper() ? "" : "nm.") + kind.name() + "." + UUID.randomUUID());
            put(FlexTask.wanted(id, last + number, kind));
            added.add(id);
        }
        return added;
    }

    /** Those that a flexdown could take, in its order: pending, staging, then active with the fewest masters. */
    List<FlexTask> matching(FlexTask.Kind kind, @Nullable YarnReport report) {
        return tasks().stream()
                .filter(task -> YarnTaskLifecycle.TASK.moves(task.state(), YarnTaskLifecycle.Event.FLEX_DOWN)
                        && task.kind().name().equals(kind.name())
                        && task.kind().helper() == kind.helper())
                .filter(task -> kind.constraint().isEmpty()
                        || task.kind().equals(kind)
                        || shareOf(task)
                                .flatMap(share -> context.map().find(share.node()))
                                .filter(node -> admits(kind, node))
                                .isPresent())
                .sorted(Comparator.comparing(FlexTask::state)
                        .thenComparingInt(task ->
                                seen(task, report).map(YarnReport.Node::masters).orElse(0))
                        .thenComparingInt(task -> seen(task, report)
                                .map(YarnReport.Node::containers)
                                .orElse(0))
                        .thenComparingLong(task -> -task.sequence()))
                .toList();
    }

    List<FlexTaskId> remove(FlexTask.Kind kind, int count, @Nullable YarnReport report) {
        List<FlexTask> chosen = matching(kind, report).stream().limit(count).toList();
        for (FlexTask task : chosen) {
            put(task.flexedDown());
            Optional.ofNullable(task.run())
                    .ifPresentOrElse(run -> context.release(run.share(), "it was flexed down"), () -> forget(task));
        }
        return chosen.stream().map(FlexTask::id).toList();
    }

    /** Their shares end with the framework. */
    void clear() {
        List.copyOf(store.all().keySet()).forEach(store::remove);
    }

    boolean drained(WorkProcess share) {
        return context.map().find(share.node()).filter(SchedulerNode::drained).isPresent();
    }

    /** Launches a task in a share that has been granted, unless none that suits it is left. */
    boolean launchIn(WorkProcess share, FlexConfig config, YarnReport report, Set<Integer> departed) {
        String key = requireNonNull(share.frameworkShare()).ask();
        FlexTask task = due().filter(pending -> pending.kind().askKey().equals(key))
                .findFirst()
                .orElse(null);
        if (task == null || avoidedBy(task.kind()).contains(share.node())) {
            return false;
        }
        int port = freePort(report, departed);
        context.launch(
                share.id(),
                task.kind().helper()
                        ? task.kind().name()
                        : "NodeManager " + task.kind().name(),
                HadoopLaunches.task(config, task.kind(), report.endpoints(), port));
        put(task.launched(share.id(), port, report.endpoints()));
        return true;
    }

    private int freePort(YarnReport report, Set<Integer> departed) {
        Set<Integer> taken = new HashSet<>(report.nodes().keySet());
        taken.addAll(departed);
        store.all().values().stream()
                .map(FlexTask::run)
                .filter(Objects::nonNull)
                .forEach(run -> taken.add(run.port()));
        int start = ThreadLocalRandom.current().nextInt(PORTS);
        return IntStream.range(0, PORTS)
                .map(step -> FIRST_PORT + (start + step) % PORTS)
                .filter(port -> !taken.contains(port))
                .findFirst()
                .orElse(FIRST_PORT + start);
    }

    /** NodeManagers of one kind are asked for one at a time, since the scheduler could put several on a node. */
    List<Ask> asks(FlexConfig config) {
        Map<FlexTask.Kind, Integer> counts = new LinkedHashMap<>();
        due().forEach(task -> counts.merge(task.kind(), 1, Integer::sum));
        constraints
                .keySet()
                .retainAll(
                        counts.keySet().stream().map(FlexTask.Kind::constraint).collect(toSet()));
        List<Ask> asks = new ArrayList<>();
        counts.forEach((kind, count) -> asks.add(new Ask(
                kind.askKey(),
                Ask.Kind.FIRM,
                kind.helper() ? count : 1,
                new ProcessNeeds(FlexConfigs.shareOf(config, kind), List.of()),
                avoidedBy(kind),
                null)));
        return asks;
    }

    private Stream<FlexTask> due() {
        return tasks().stream()
                .filter(task -> task.state() == FlexView.State.PENDING
                        && !task.lastFailure().retry().isAfter(context.now()));
    }

    Set<NodeName> avoidedBy(FlexTask.Kind kind) {
        Set<NodeName> avoided = new HashSet<>();
        if (!kind.helper()) {
            store.all().values().stream()
                    .filter(task -> !task.kind().helper())
                    .flatMap(task -> shareOf(task).stream())
                    .forEach(share -> avoided.add(share.node()));
        }
        context.map().nodes().values().stream()
                .filter(node -> !admits(kind, node))
                .forEach(node -> avoided.add(node.name()));
        return avoided;
    }

    private boolean admits(FlexTask.Kind kind, SchedulerNode node) {
        return kind.constraint().isEmpty()
                || constraints
                        .computeIfAbsent(kind.constraint(), LikeConstraint::new)
                        .admits(node);
    }

    void forget(FlexTask task) {
        store.remove(task.id().value());
    }

    void put(FlexTask task) {
        store.put(task.id().value(), task);
    }
}
