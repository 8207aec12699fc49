package pintail.launcher.daemons;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Pairs;
import pintail.client.ClusterAddress;
import pintail.client.Failure;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Constraint;

/** The options of {@code ducc agent} that go into its configuration. An empty value takes one back. */
record AgentOptions(Arguments arguments, Invoker caller) {
    private static final Map<String, Option<Optional<Long>>> SIZES = Map.of(
            Resources.MEMORY, size("--memory", "SIZE", "Memory to offer, taken on trust", Sizes::parse),
            Resources.CPUS, size("--cpus", "N", "CPUs to offer", Cpus::parse),
            Resources.GPUS, size("--gpus", "N", "GPUs to offer", text -> (long) Counts.parse(text, 0, 1024)));
    private static final Option<List<Map.Entry<String, String>>> ATTRIBUTE =
            Pairs.single("--attr", "An attribute for --constraint");
    private static final Option<String> SOCKET = Option.text(
            "--socket", "PATH", "Where to vouch for local users (for root, " + ClusterAddress.AGENT_SOCKET + ")");
    private static final Option<String> SCRATCH =
            Option.text("--scratch", "DIR", "Where the scratch folders of --disk are made (default /var/tmp)");
    private static final Option<String> CGROUP = Option.of(
            "--cgroup",
            "PATH",
            "A delegated cgroup for the shares, as /proc/PID/cgroup names it; not remembered",
            AgentOptions::cgroup);

    static final List<Option<?>> ALL = List.of(
            requireNonNull(SIZES.get(Resources.MEMORY)),
            requireNonNull(SIZES.get(Resources.CPUS)),
            requireNonNull(SIZES.get(Resources.GPUS)),
            ATTRIBUTE,
            SCRATCH,
            SOCKET,
            CGROUP);

    AgentOptions {
        for (String key : attributesIn(arguments).keySet()) {
            if (!key.matches(Texts.NAME) || key.equals(Constraint.HOSTNAME)) {
                throw Failure.usage("--attr: "
                        + (key.equals(Constraint.HOSTNAME)
                                ? key + " is always the node's name"
                                : "'" + key + "' is not a name: use a letter, then letters, digits or _./-"));
            }
        }
    }

    private static Option<Optional<Long>> size(String name, String label, String help, Function<String, Long> parser) {
        return Option.of(
                name,
                label,
                help,
                text -> Optional.of(text).filter(given -> !given.isEmpty()).map(parser));
    }

    private static String cgroup(String text) {
        if (!text.matches("/[^/].*") || !Path.of(text).normalize().equals(Path.of(text))) {
            throw Refusal.invalid("'" + text + "' is not a cgroup: write it like /system.slice/ducc-shares.service");
        }
        return text;
    }

    private static Map<String, String> attributesIn(Arguments arguments) {
        return requireNonNullElse(Pairs.given(arguments, ATTRIBUTE), Map.of());
    }

    Path socket(JoinedNode node, Optional<AgentConfig> before) throws IOException {
        Path usual = LocalState.runsAsRoot() ? ClusterAddress.AGENT_SOCKET : node.socketLink();
        return arguments
                .get(SOCKET)
                .or(() -> before.map(AgentConfig::socket))
                .filter(path -> !path.isEmpty())
                .map(caller.folder()::resolve)
                .orElse(usual);
    }

    AgentConfig over(Optional<AgentConfig> before, NodeName name, BrokerAccess broker, Path socket, boolean cgroups) {
        SortedMap<String, Long> capacity = new TreeMap<>();
        SortedMap<String, String> attributes = new TreeMap<>();
        before.ifPresent(config -> {
            capacity.putAll(config.capacity());
            attributes.putAll(config.attributes());
        });
        SIZES.forEach((resource, option) -> arguments
                .get(option)
                .ifPresent(amount -> capacity.compute(resource, (key, old) -> amount.orElse(null))));
        attributes.putAll(attributesIn(arguments));
        attributes.values().removeIf(String::isEmpty);
        return new AgentConfig(
                name,
                broker,
                capacity,
                attributes,
                0,
                1,
                cgroups,
                socket.toString(),
                arguments.get(CGROUP).orElse(""),
                arguments
                        .get(SCRATCH)
                        .or(() -> before.map(AgentConfig::scratch))
                        .filter(path -> !path.isEmpty())
                        .map(path -> caller.folder().resolve(path).toString())
                        .orElse(""));
    }
}
