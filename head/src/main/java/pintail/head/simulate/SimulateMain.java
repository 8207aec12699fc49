package pintail.head.simulate;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pintail.head.OfflineCommand;
import pintail.orchestrator.classes.ClassesOnDisk;
import pintail.protocol.Json;
import pintail.protocol.Resources;
import pintail.protocol.api.PoolImport;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;
import pintail.resourcemanager.policy.Policy;
import pintail.resourcemanager.pools.Pool;
import pintail.resourcemanager.pools.PoolValidationContext;
import pintail.resourcemanager.pools.QueueImport;

/** The command {@code ducc simulate}, which replays a trace of jobs through the scheduler in virtual time. */
@Command(
        name = "ducc simulate",
        description = "Replays a trace of jobs through the scheduler in virtual time. It needs no cluster.",
        footer = """

                Examples:
                  ducc simulate examples/week.jsonl --nodes 2 --compare
                  ducc simulate trace.tar.gz --classes ducc.classes --set rm.preemption.grace=1m

                A job in JSON lines: {"at": "5m", "user": "ann", "items": 200, "item_time": "30s"}
                duccbook/simulator.md has the formats and defines the figures.""")
public final class SimulateMain extends OfflineCommand {
    @Parameters(paramLabel = "TRACE", description = "JSON lines, or a .tar.gz or folder of DUCC's .job files")
    private String trace = "";

    @Option(names = "--nodes", paramLabel = "N", description = "How many nodes, named node1 and so on (16)")
    private String nodes = "16";

    @Option(names = "--memory", paramLabel = "SIZE", description = "Memory of each node (128G)")
    private String memory = "128G";

    @Option(names = "--cpus", paramLabel = "N", description = "CPUs of each node (32)")
    private String cpus = "32";

    @Option(names = "--classes", paramLabel = "FILE", description = "A ducc.classes (the built-in classes)")
    private @Nullable Path classes;

    @Option(
            names = "--pools",
            paramLabel = "FILE",
            description = "A queues.yaml, as for `ducc pool import` (no quotas)")
    private @Nullable Path pools;

    @Option(names = "--order", paramLabel = "fair|fifo", description = "The root pool's order (fair)")
    private Pool.@Nullable Order order;

    @Option(names = "--placement", paramLabel = "spread|pack", description = "The root pool's placement (spread)")
    private Pool.@Nullable Placement placement;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting, as for `ducc up`; may be repeated")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--init-time", paramLabel = "TIME", description = "How long a process takes to initialize (10s)")
    private String initialization = "10s";

    @Option(names = "--compare", description = "Also replay first come, first served")
    private boolean compare;

    @Option(names = "--json", description = "Print the figures as a JSON array")
    private boolean json;

    SimulateMain() {
        super(USAGE);
    }

    public static void main(String[] arguments) {
        new SimulateMain().runAndExit(arguments);
    }

    @Override
    protected String perform(PrintWriter err) throws IOException {
        Scenario scenario = withPools(scenario(), err).with(order, placement);
        List<TracedJob> jobs = Traces.read(Path.of(trace));
        List<SimulationResults> replays = new ArrayList<>(
                List.of(Replay.run(order == Pool.Order.FIFO ? "FIFO order" : "fair share", scenario, jobs)));
        if (compare) {
            replays.add(Replay.runBaseline(scenario, jobs));
        }
        if (json) {
            return Json.write(replays);
        }
        return "%s and %s on %s with %s; a process initializes in %s.%n%n%s"
                .formatted(
                        Counts.of(jobs.size(), "job"),
                        Counts.of(replays.get(0).items(), "item"),
                        Counts.of(scenario.nodes(), "node"),
                        scenario.node(),
                        Durations.format(scenario.initialization()),
                        SimulationResults.table(replays));
    }

    private Scenario scenario() throws IOException {
        Settings given = Settings.DEFAULTS;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            given = given.with(Setting.named(setting.getKey()), setting.getValue());
        }
        return new Scenario(
                TracedJob.withOrigin("--nodes", () -> Counts.parse(nodes, 1, 100_000)),
                Resources.of(
                        TracedJob.withOrigin("--memory", () -> Sizes.parse(memory)),
                        TracedJob.withOrigin("--cpus", () -> Cpus.parse(cpus))),
                policy(),
                given,
                TracedJob.withOrigin("--init-time", () -> Durations.parse(initialization)));
    }

    private Scenario withPools(Scenario scenario, PrintWriter err) throws IOException {
        if (pools == null) {
            return scenario;
        }
        PoolImport request = new PoolImport(Traces.textOf(pools), null, null, null, null, false);
        PoolValidationContext context =
                new PoolValidationContext(scenario.node().times(scenario.nodes()), Resources.NONE, Instant.EPOCH);
        QueueImport.Result imported = TracedJob.withOrigin(
                pools.toString(), () -> QueueImport.of(scenario.policy().pools(), context, request));
        imported.report().warnings().forEach(warning -> err.println("ducc: " + Texts.oneLine(warning)));
        return scenario.with(imported.tree());
    }

    private Policy policy() throws IOException {
        Policy policy = Policy.initial(Instant.EPOCH);
        if (classes != null) {
            String name = classes.toString();
            policy = policy.with(new ClassesOnDisk(classes)
                    .classes()
                    .orElseThrow(() -> new NoSuchFileException(name))
                    .classes());
        }
        return policy;
    }
}
