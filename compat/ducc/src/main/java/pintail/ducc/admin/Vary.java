package pintail.ducc.admin;

import java.util.List;
import java.util.stream.Stream;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Parser;
import pintail.cli.syntax.Syntax;
import pintail.client.ClusterApi;
import pintail.protocol.NodeName;
import pintail.protocol.api.DrainOrder;
import pintail.protocol.api.NodeView;
import pintail.protocol.units.Counts;

/** {@code vary_on} and {@code vary_off}: {@code ducc node resume} and {@code ducc node drain --evict}. */
record Vary(boolean on) implements AdminCommand {
    private static final String REASON = "vary_off";

    @Override
    public String summary() {
        return on ? "Return hosts to scheduling" : "Withdraw hosts from scheduling, and evict their preemptable work";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.named("HOST..."), List.of(), (on ? "vary_on" : REASON) + " node7 node8\n");
    }

    /** The parser takes one operand for each label, so it is shown only the first host. */
    @Override
    public Arguments parse(Parser parser, List<String> words) {
        List<String> hosts =
                words.stream().filter(word -> !word.startsWith("-")).toList();
        List<String> shown = Stream.concat(
                        words.stream().filter(word -> word.startsWith("-")),
                        hosts.stream().limit(1))
                .toList();
        return new Arguments(parser.parse(shown).options(), hosts);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        List<NodeName> hosts =
                arguments.operands().stream().map(HostNames::ofNode).toList();
        ClusterApi cluster = ClusterApi.of(caller);
        List<NodeView> nodes = cluster.nodes();
        int exitCode = Exit.OK;
        for (NodeName host : hosts) {
            NodeName node = HostNames.find(host, nodes).map(NodeView::name).orElse(null);
            if (node == null) {
                caller.terminal().println("NOTOK: " + host + ": there is no such node");
                exitCode = Exit.FAILED;
            } else {
                NodeView changed = on ? cluster.resume(node) : cluster.drain(node, new DrainOrder(REASON, null, true));
                caller.terminal()
                        .println("OK: " + node + ": " + changed.state() + ", with "
                                + Counts.of(changed.details().shares(), "share"));
            }
        }
        return exitCode;
    }
}
