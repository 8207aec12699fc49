package pintail.launcher.daemons;

import java.io.IOException;
import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Table;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.ClusterAddress;

/** {@code ducc info}: shows the head's address, version and pid, and the pids of the local agents. */
public final class InfoCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(Option.JSON), """
                ducc info
                ducc info --json | jq -r .url
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) throws IOException {
        LocalClusterInfo info = LocalClusterInfo.of(ClusterAddress.of(caller), caller.terminal());
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(info);
            return Exit.OK;
        }
        Table table = new Table()
                .row("Address", info.url())
                .row("Version", info.version())
                .row("Head", "pid " + info.head().pid());
        info.agents().forEach(agent -> table.row("Agent " + agent.name(), "pid " + agent.pid()));
        caller.terminal().print(table.toString());
        return Exit.OK;
    }
}
