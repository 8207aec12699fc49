package pintail.cli.cluster;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Exit;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.protocol.Refusal;
import pintail.protocol.api.NodeView;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;

public final class UpCommand implements Command {
    private static final List<Option<Settings>> SETTINGS = List.of(
            shortcut("--port", "N", Setting.HTTP_PORT, "The port of the REST API; 0 picks a free one"),
            shortcut("--nodes", "N", Setting.LOCAL_NODES, "How many nodes this machine acts as (default 1)"),
            shortcut("--memory", "SIZE", Setting.LOCAL_MEMORY, "Memory of each node, taken on trust"),
            shortcut("--cpus", "N", Setting.LOCAL_CPUS, "CPUs of each node"),
            shortcut("--gpus", "N", Setting.LOCAL_GPUS, "GPUs of each node"),
            Option.of("--set", "KEY=VALUE", "Any setting of " + StateFolder.SETTINGS, UpCommand::assignment)
                    .repeated());

    private static final Option<Boolean> COLD =
            Option.flag("--cold", "Cancel all unfinished work as the head starts; not remembered");

    private static Option<Settings> shortcut(String name, String label, Setting setting, String help) {
        return Option.of(name, label, help, text -> Settings.DEFAULTS.with(setting, text));
    }

    private static Settings assignment(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2) {
            throw Refusal.invalid("'" + text + "' has no value: write it like KEY=VALUE");
        }
        return Settings.DEFAULTS.with(Setting.named(parts[0].strip()), parts[1]);
    }

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(COLD, Option.JSON), """
                ducc up
                ducc up --nodes 4 --memory 8G --cpus 2
                DUCC_STATE=/tmp/trial ducc up --port 0 --set node.timeout=10s

                By default the nodes divide the machine. Settings are remembered in the state folder.
                """).with(SETTINGS);
    }

    @Override
    public int run(Arguments arguments, Caller caller) throws IOException {
        Map<Setting, String> changes = new EnumMap<>(Setting.class);
        SETTINGS.forEach(option -> arguments.all(option).forEach(one -> changes.putAll(one.given())));
        List<NodeView> nodes = new Startup(caller).up(changes, arguments.has(COLD));
        Info info = Info.of(LocalState.of(caller).address(), caller.terminal());
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(info);
        } else {
            caller.terminal().println("Pintail is up at " + info.url() + "\n" + NodesText.summary(nodes));
        }
        return Exit.OK;
    }
}
