package pintail.cli.cluster;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import pintail.cli.shell.Table;
import pintail.cli.shell.Terminal;
import pintail.protocol.api.CredentialView;
import pintail.protocol.api.Drain;
import pintail.protocol.api.NodeView;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Sizes;

/** Formats nodes for the terminal. */
public final class NodesText {
    private NodesText() {}

    /** What the nodes that are up offer together. */
    public static String summary(List<NodeView> nodes) {
        List<NodeView> up =
                nodes.stream().filter(node -> node.state() == NodeView.State.UP).toList();
        String down = nodes.stream()
                .filter(node -> node.state() != NodeView.State.UP)
                .collect(Collectors.groupingBy(NodeView::state, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> "; " + count.getValue() + " " + count.getKey())
                .collect(joining());
        if (up.isEmpty()) {
            return "no node is up" + down;
        }
        BigDecimal cpus = up.stream().map(each -> each.totals().cpus()).reduce(BigDecimal.ZERO, BigDecimal::add);
        return Counts.of(up.size(), "node") + " up with "
                + Sizes.format(up.stream()
                        .mapToLong(each -> each.totals().memoryBytes())
                        .sum()) + " of memory, "
                + cpus.stripTrailingZeros().toPlainString() + (cpus.compareTo(BigDecimal.ONE) == 0 ? " CPU" : " CPUs")
                + " and "
                + Counts.of(up.stream().mapToLong(each -> each.totals().gpus()).sum(), "GPU") + down;
    }

    /** Nodes on one machine tend to have the same note, which is then given once. */
    public static void warnOfNotes(List<NodeView> nodes, Terminal terminal) {
        nodes.stream()
                .filter(node -> !node.details().note().isEmpty())
                .collect(Collectors.groupingBy(
                        each -> each.details().note(),
                        LinkedHashMap::new,
                        Collectors.mapping(node -> node.name().value(), joining(", "))))
                .forEach((note, names) -> terminal.warn(names + ": " + note));
    }

    static Table facts(NodeView node) {
        Table facts = new Table()
                .row("Node", node.name())
                .row("State", node.state())
                .row("Nodepool", node.details().nodepool())
                .row("Shares", node.details().shares())
                .row("Enforcement", node.details().enforcement())
                .row("Resources", node.resources())
                .row("Free", node.freeResources());
        CredentialView credential = node.credential();
        if (credential != null) {
            facts.row("Joined", credential.joined())
                    .row(
                            "Credential",
                            credential.revoked()
                                    ? "revoked"
                                    : credential.trusted()
                                            ? "trusted"
                                            : "not trusted: it vouches only for ordinary users");
        }
        Drain drain = node.drain();
        if (drain != null) {
            facts.row("Drained", "by " + drain.by() + (drain.reason().isEmpty() ? "" : ": " + drain.reason()));
            Optional.ofNullable(drain.deadline()).ifPresent(deadline -> facts.row("Deadline", deadline));
        }
        node.details().attributes().forEach((name, value) -> facts.row("Attribute", name + "=" + value));
        return facts;
    }
}
