package pintail.launcher.daemons;

import static pintail.launcher.daemons.SettingOptions.shortcut;

import java.io.IOException;
import java.util.List;
import pintail.cli.cluster.NodesText;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.ClusterAddress;
import pintail.protocol.api.NodeView;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;

/** {@code ducc up}: starts a head and local agents in the background, through {@link Startup}. */
public final class UpCommand implements Command {
    private static final List<Option<Settings>> SETTINGS = List.of(
            SettingOptions.PORT,
            SettingOptions.LISTEN,
            SettingOptions.ADVERTISE,
            shortcut("--nodes", "N", Setting.LOCAL_NODES, "How many nodes this machine acts as (default 1)"),
            shortcut("--memory", "SIZE", Setting.LOCAL_MEMORY, "Memory of each node, taken on trust"),
            shortcut("--cpus", "N", Setting.LOCAL_CPUS, "CPUs of each node"),
            shortcut("--gpus", "N", Setting.LOCAL_GPUS, "GPUs of each node"),
            SettingOptions.ANY);

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(SettingOptions.COLD, Option.JSON), """
                ducc up
                ducc up --nodes 4 --memory 8G --cpus 2
                DUCC_STATE=/tmp/trial ducc up --port 0 --set node.timeout=10s

                By default the nodes divide the machine. Settings are remembered in the state folder.
                """).with(SETTINGS);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) throws IOException {
        List<NodeView> nodes =
                new Startup(caller).up(SettingOptions.changes(SETTINGS, arguments), arguments.has(SettingOptions.COLD));
        LocalState state = LocalState.of(caller);
        LocalClusterInfo info = LocalClusterInfo.of(state.address(), caller.terminal());
        if (caller.variable("DUCC_URL").isEmpty() && !ClusterAddress.of(caller).equals(state.address())) {
            caller.terminal()
                    .warn("this machine belongs to another cluster, which commands go to unless DUCC_STATE is "
                            + state.folder());
        }
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(info);
        } else {
            caller.terminal()
                    .println("Pintail is up at " + info.url()
                            + (state.headIsStandby() ? ", and this folder's head is its standby" : "") + "\n"
                            + NodesText.summary(nodes));
        }
        return Exit.OK;
    }
}
