package pintail.cli.cluster;

import java.util.List;
import java.util.Map;
import pintail.cli.client.Api;
import pintail.cli.client.ClusterApi;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Failure;
import pintail.cli.shell.Table;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Pairs;
import pintail.cli.syntax.Syntax;
import pintail.cli.syntax.Verb;
import pintail.protocol.NodeName;
import pintail.protocol.api.NodeChange;
import pintail.protocol.api.NodeView;

public final class NodeCommand implements Command {
    private static final Syntax.Operands NAME = Syntax.Operands.named("NAME");
    private static final Option<List<Map.Entry<String, String>>> ATTRIBUTE =
            Pairs.single("--attr", "An attribute for --constraint; K= goes back to the agent's");
    private static final Option<List<Map.Entry<String, String>>> RESOURCE =
            Pairs.amounts("--resource", "How much it has of a resource; R= goes back to the agent's", "");

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(Option.JSON), """
                ducc node show n1

                Alone, it is `ducc nodes`.
                """);
    }

    @Override
    public List<Verb> verbs() {
        return List.of(
                new Verb(
                        "show",
                        "Show a node's nodepool, resources and attributes",
                        new Syntax(NAME, List.of(Option.JSON), "ducc node show n1\n"),
                        (arguments, caller) ->
                                show(new ClusterApi(Api.of(caller)).node(name(arguments)), arguments, caller)),
                new Verb(
                        "set",
                        "Override what a node's agent reports",
                        new Syntax(
                                NAME,
                                List.of(ATTRIBUTE, RESOURCE, Option.JSON),
                                "ducc node set n1 --attr rack=a --resource bandwidth=10,disk=500G\n"),
                        NodeCommand::set));
    }

    @Override
    public int run(Arguments arguments, Caller caller) {
        return new NodesCommand().run(arguments, caller);
    }

    private static NodeName name(Arguments arguments) {
        return new NodeName(arguments.operands().get(0));
    }

    private static int set(Arguments arguments, Caller caller) {
        if (!arguments.has(ATTRIBUTE) && !arguments.has(RESOURCE)) {
            throw Failure.usage("nothing to change: give --attr or --resource");
        }
        NodeChange change = new NodeChange(Pairs.given(arguments, ATTRIBUTE), Pairs.given(arguments, RESOURCE));
        return show(new ClusterApi(Api.of(caller)).change(name(arguments), change), arguments, caller);
    }

    private static int show(NodeView node, Arguments arguments, Caller caller) {
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(node);
            return Exit.OK;
        }
        Table facts = new Table()
                .row("Node", node.name())
                .row("State", node.state())
                .row("Nodepool", node.nodepool())
                .row("Shares", node.shares())
                .row("Enforcement", node.enforcement())
                .row("Resources", node.resources())
                .row("Free", node.freeResources());
        node.attributes().forEach((name, value) -> facts.row("Attribute", name + "=" + value));
        caller.terminal().print(facts.toString());
        NodesText.warnOfNotes(List.of(node), caller.terminal());
        return Exit.OK;
    }
}
