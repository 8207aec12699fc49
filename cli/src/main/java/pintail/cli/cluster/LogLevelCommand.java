package pintail.cli.cluster;

import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Table;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Api;
import pintail.client.Failure;
import pintail.client.Request;
import pintail.protocol.NodeName;
import pintail.protocol.daemon.LogLevel;
import pintail.protocol.daemon.LogLevels;
import pintail.protocol.text.Refusal;

/** {@code ducc log-level}: shows or changes the log levels of the head or an agent. */
public final class LogLevelCommand implements Command {
    private static final Option<String> LOGGER =
            Option.of("--logger", "NAME", "One of Pintail's packages or classes (default all)", String::strip);
    private static final Option<NodeName> NODE =
            Option.of("--node", "NAME", "This node's agent, in place of the head", NodeName::new);

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.named("[LEVEL]"), List.of(LOGGER, NODE, Option.JSON), """
                ducc log-level
                ducc log-level debug --node n1
                ducc log-level trace --logger BrokerLink
                ducc log-level info

                LEVEL is error, warn, info, debug or trace. It lasts until the daemon stops.
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        Request request = request(arguments).with("node", arguments.get(NODE).orElse(null));
        LogLevels levels = Api.of(caller).send(request).as(LogLevels.class);
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(levels);
            return Exit.OK;
        }
        Table table = new Table().row("LOGGER", "LEVEL");
        levels.levels().forEach((logger, level) -> table.row(logger, level));
        caller.terminal().print(table.toString());
        return Exit.OK;
    }

    private static Request request(Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            if (arguments.has(LOGGER)) {
                throw Failure.usage("--logger needs a level: write it like `ducc log-level debug --logger NAME`");
            }
            return Request.get("/log-levels");
        }
        try {
            LogLevel level = LogLevel.parse(arguments.operands().get(0));
            return Request.post(
                    "/log-levels",
                    new LogLevels.Change(level.toString(), arguments.get(LOGGER).orElse(null)));
        } catch (Refusal bad) {
            throw Failure.usage(bad.getMessage());
        }
    }
}
