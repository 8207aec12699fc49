package pintail.ducc.admin;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Parser;
import pintail.cli.syntax.Syntax;
import pintail.client.ClusterApi;
import pintail.client.Failure;
import pintail.launcher.daemons.HeadFolder;
import pintail.protocol.NodeName;
import pintail.protocol.api.Drain;
import pintail.protocol.api.DrainOrder;
import pintail.protocol.api.NodeView;
import pintail.protocol.units.Counts;

/** {@code stop_ducc}: stops daemons and, unlike {@code ducc down}, leaves jobs to be resumed. */
final class StopDucc implements AdminCommand {
    /** Of the drains that {@link StartDucc} ends. */
    static final String REASON = "stop_ducc";

    private static final String DEFAULT_SECONDS = "60";
    private static final Option<Boolean> ALL = Option.flag("--all", "The head and the agents; only with --kill");
    private static final Option<Boolean> HEAD = Option.flag("--head", "This machine's head");
    private static final Option<Boolean> AGENTS = Option.flag("--agents", "Every agent that start_ducc has started");
    private static final Option<Boolean> KILL =
            Option.flag("--kill", "With SIGKILL; work runs on").alias("-k");
    private static final Option<Integer> STOP = Option.of(
                    "--stop",
                    "[SECONDS]",
                    "Give a node's work this long to leave (60), and stop what is left",
                    text -> Counts.parse(text, 0, 31_536_000))
            .alias("-s");
    private static final Option<Boolean> QUIESCE = Option.flag("--quiesce-then-stop", "Wait for a node's work to leave")
            .alias("-q");
    private static final Option<Integer> THREADS = Option.count(
                    "--maxthreads", "Hosts to reach at a time (10)", 1, 1000)
            .alias("-m");

    @Override
    public String summary() {
        return "Stop the head or agents, so that start_ducc resumes the work";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(
                Syntax.Operands.NONE,
                List.of(ALL, HEAD, AGENTS, NODE_LIST, Component.OPTION, KILL, STOP, QUIESCE, THREADS),
                """
                stop_ducc --agents --stop && stop_ducc --head --stop
                stop_ducc -c agent@node7 -q
                stop_ducc --all --kill
                """);
    }

    @Override
    public Arguments parse(Parser parser, List<String> words) {
        List<String> full = new ArrayList<>();
        for (int index = 0; index < words.size(); index++) {
            full.add(words.get(index));
            if (STOP.names().contains(words.get(index))
                    && (index + 1 == words.size() || words.get(index + 1).matches("-\\D.*"))) {
                full.add(DEFAULT_SECONDS);
            }
        }
        return parser.parse(full);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) throws IOException {
        requireOne(arguments, List.of(ALL, HEAD, AGENTS, NODE_LIST, Component.OPTION));
        requireOne(arguments, List.of(KILL, STOP, QUIESCE));
        boolean kill = arguments.has(KILL);
        if (arguments.has(ALL) && !kill) {
            throw Failure.usage("--all needs --kill: to stop gently, stop --agents and then --head");
        }
        List<Component> components = arguments.all(Component.OPTION);
        components.stream().filter(Component::isPartOfHead).findFirst().ifPresent(part -> {
            throw Failure.usage(part.explanation() + ": --head stops them all");
        });
        SiteFiles site = SiteFiles.of(caller);
        HeadFolder head = site.head();
        List<NodeName> local = head.localNodes();
        List<NodeName> hosts = HostNames.distinct((arguments.has(ALL) || arguments.has(AGENTS)
                        ? Stream.concat(local.stream(), head.startedHosts().stream())
                        : Stream.concat(
                                site.listedHosts(arguments).stream(),
                                components.stream().filter(Component::isAgent).map(Component::host)))
                .toList());
        if (!kill && !hosts.isEmpty()) {
            empty(hosts, arguments.get(STOP), head, caller.terminal());
        }
        // The head goes first, so that it never gives up the nodes and their work.
        if (arguments.has(ALL) || arguments.has(HEAD) || !components.stream().allMatch(Component::isAgent)) {
            caller.terminal()
                    .println(head.stopHead(kill) ? "OK: The head has stopped" : "OK: The head was not running");
        } else if (hosts.isEmpty()) {
            caller.terminal().println("OK: There is no agent to stop");
        }
        AgentShell shell = new AgentShell(head.caller(), arguments.get(THREADS).orElse(AgentShell.DEFAULT_THREADS));
        boolean all = shell.onEach(
                hosts,
                host -> local.contains(host)
                        ? new AgentShell.Answer(
                                true,
                                head.stopLocalAgent(host, kill) ? "The agent has stopped" : "The agent was not running")
                        : shell.run(host, List.of(kill ? "--kill" : "--stop"), ""));
        return all ? Exit.OK : Exit.FAILED;
    }

    private static void requireOne(Arguments arguments, List<Option<?>> group) {
        if (group.stream().filter(arguments::has).count() != 1) {
            throw Failure.usage(
                    "give exactly one of " + group.stream().map(Option::name).collect(joining(", ")));
        }
    }

    /** All are drained before any is waited for, so that no work moves to a node that is about to stop. */
    private static void empty(List<NodeName> hosts, Optional<Integer> seconds, HeadFolder head, Terminal terminal) {
        if (!head.headRuns()) {
            throw Failure.failed("only the head can move work off a node, and none runs in " + head.path()
                    + ": start it, or use --kill");
        }
        ClusterApi cluster = head.cluster();
        List<NodeView> nodes = cluster.nodes();
        List<NodeView> draining = hosts.stream()
                .flatMap(host -> HostNames.find(host, nodes).stream())
                .map(node -> cluster.drain(node.name(), order(node.drain(), seconds)))
                .toList();
        for (NodeView node : draining) {
            if (node.details().shares() > 0) {
                terminal.note("Waiting for " + Counts.of(node.details().shares(), "share") + " on " + node.name());
            }
            cluster.awaitEmpty(node);
        }
    }

    private static DrainOrder order(@Nullable Drain earlier, Optional<Integer> seconds) {
        return new DrainOrder(
                earlier == null ? REASON : earlier.reason(),
                seconds.map(count -> count + "s").orElse(null),
                earlier != null && earlier.evict());
    }
}
