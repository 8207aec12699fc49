package pintail.frameworks.flex;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import pintail.frameworks.HostingCluster;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.HostPort;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.flex.FlexStart;
import pintail.protocol.flex.FlexTaskId;
import pintail.protocol.flex.FlexView;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.options.Options;
import pintail.protocol.service.ServiceId;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.FrameworkType;

/** The test is the plugin's agents, clock and YARN. */
abstract class FlexedCluster extends HostingCluster {
    static final UserName USER = new UserName("yarn");
    static final YarnResources CONTAINER = new YarnResources(1024, 1);
    static final FlexTask.Kind SMALL = new FlexTask.Kind("small", false, "");
    static final FlexTask.Kind ZERO = new FlexTask.Kind("zero", false, "");
    static final FlexTask.Kind HISTORY = new FlexTask.Kind("history", true, "");

    private static final ServiceId SERVICE = new ServiceId(1);

    volatile boolean blocked;
    private long reports;
    YarnPlugin plugin;

    /** What YARN says; null while it is silent. */
    ResourceManagerEndpoints endpoints = endpointsAt(8000);

    final Map<Integer, YarnReport.Node> yarnNodes = new HashMap<>();
    final Map<YarnResources, Long> demand = new LinkedHashMap<>();
    final List<Resize> resizes = new ArrayList<>();

    /** Whether YARN carries resizes out. */
    boolean obeys = true;

    @BeforeEach
    void addNodes() {
        addNode("n1");
        addNode("n2");
    }

    @Override
    protected void attach() {
        plugin = new YarnPlugin(factory, Settings.DEFAULTS, () -> blocked);
        host(plugin);
    }

    static ResourceManagerEndpoints endpointsAt(int port) {
        HostPort address = new HostPort("127.0.0.1", port);
        return new ResourceManagerEndpoints(address, address, address, address, address);
    }

    /** {@code instances} is YAML, such as {@code small: 1}. */
    void start(String instances) {
        FlexConfig config = FlexConfigs.effective(
                new FlexStart(
                        null,
                        "{hadoop: /opt/hadoop, nmInstances: {" + instances
                                + "}, services: {history: {command: serve, maxInstances: 2}}}",
                        false,
                        true),
                new ArrayList<>());
        Work draft = factory.draft(
                USER, validator.framework(FrameworkType.YARN, HadoopLaunches.framework(config), contextOf(USER)), null);
        frameworks.run(context -> plugin.install(context, draft, config, SERVICE, 1));
        look();
    }

    YarnDeployment yarn() {
        return plugin.snapshot().orElseThrow().yarn();
    }

    List<FlexTaskId> up(FlexTask.Kind kind, int count) {
        List<FlexTaskId> added = frameworks.call(context -> plugin.up(context, yarn(), kind, count));
        plan();
        return added;
    }

    List<FlexTaskId> down(FlexTask.Kind kind, int count) {
        return frameworks.call(context -> plugin.down(context, yarn(), kind, count));
    }

    /** Another user's reservation, which may preempt. */
    WorkId reserve(String memory, NodeName node) {
        UserName other = new UserName("other");
        Options options =
                Options.of(Json.MAPPER.valueToTree(Map.of("kind", "reservation", "memory", memory, "machines", node)));
        Work draft = factory.draft(other, validator.submission(options, contextOf(other)), null);
        WorkId id = writer.call(map -> factory.create(map, draft)).id();
        plan();
        return id;
    }

    /** One poll of YARN. */
    void look() {
        YarnReport report = endpoints == null
                ? null
                : new YarnReport(endpoints, Map.copyOf(yarnNodes), new LinkedHashMap<>(demand));
        for (Resize order : frameworks.call(context -> plugin.observe(context, SERVICE, report))) {
            resizes.add(order);
            if (obeys) {
                yarnNodes.computeIfPresent(
                        order.node().port(),
                        (port, node) -> new YarnReport.Node(
                                node.id(), order.size(), node.used(), node.containers(), node.masters(), ""));
            }
        }
        plan();
    }

    /** A second at a time, with a tick and a poll in each. */
    void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            leap(Duration.ofSeconds(1));
        }
    }

    void leap(Duration time) {
        now = now.plus(time);
        planner.timePassed();
        frameworks.run(plugin::tick);
        look();
    }

    List<FlexView.Task> tasks() {
        return plugin.snapshot().orElseThrow().tasks().stream()
                .map(YarnSnapshot.Item::inFull)
                .toList();
    }

    FlexView.Task task(int place) {
        return tasks().get(place);
    }

    /** Such as {@code small active}. */
    List<String> states() {
        return tasks().stream().map(task -> task.profile() + " " + task.state()).toList();
    }

    WorkProcess shareOf(FlexView.Task task) {
        return published.find(task.run().share()).orElseThrow();
    }

    List<WorkProcess> placeholders() {
        return liveShares().stream()
                .filter(share -> share.enlargedShare().isPresent())
                .toList();
    }

    /** Each node has 8G and 8 CPUs. */
    void addNode(String name) {
        agentSays(new NodeName(name));
    }

    private void agentSays(NodeName node, ShareStatus... shares) {
        Inventory inventory = new Inventory(
                Resources.of(8 * Sizes.GIB, 8000), List.of(), new TreeMap<>(), Enforcement.POLLING, null, "", "");
        change(map -> supervisors
                .agents()
                .apply(map, node, NodeReport.of(new UUID(0, 0), ++reports, null, inventory, List.of(shares))));
    }

    /** Each task that is staging starts, and a NodeManager registers at the size of its profile. */
    void allRegister() {
        for (FlexView.Task task : tasks()) {
            if (task.state() == FlexView.State.STAGING) {
                agentSays(
                        task.run().node(),
                        new ShareStatus(task.run().share(), 42L, "/logs", ShareStatus.Usage.NONE, null));
                if (!task.helper()) {
                    yarnNodes.put(
                            task.run().port(),
                            new YarnReport.Node(
                                    new HostPort("localhost", task.run().port()),
                                    YarnResources.of(task.run().size()),
                                    YarnResources.NONE,
                                    0,
                                    0,
                                    ""));
                }
            }
        }
        look();
    }

    void runs(FlexView.Task task, int containers, int masters) {
        yarnNodes.compute(
                task.run().port(),
                (port, node) -> new YarnReport.Node(
                        node.id(), node.total(), CONTAINER.times(containers), containers, masters, ""));
    }

    YarnResources sizeInYarn(FlexView.Task task) {
        return yarnNodes.get(task.run().port()).total();
    }

    void dies(FlexView.Task task) {
        ends(shareOf(task), ShareStatus.Cause.EXITED, 137);
    }

    void stopsWhatIsTold() {
        liveShares().stream()
                .filter(share -> !share.wanted() && !share.vacant())
                .forEach(share -> ends(share, ShareStatus.Cause.STOPPED, 143));
    }

    private void ends(WorkProcess share, ShareStatus.Cause cause, int code) {
        agentSays(
                share.node(),
                new ShareStatus(
                        share.id(), 42L, "/logs", ShareStatus.Usage.NONE, new ShareStatus.End(cause, code, "")));
    }
}
