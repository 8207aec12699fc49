package pintail.ducc.admin;

import java.io.IOException;
import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Syntax;
import pintail.client.ClusterApi;
import pintail.launcher.daemons.HeadFolder;
import pintail.protocol.api.ClassesView;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Texts;

/** {@code rm_reconfigure}: {@code ducc classes reload}, with a warning about changed properties that need a restart. */
final class RmReconfigure implements AdminCommand {
    @Override
    public String summary() {
        return "Read ducc.classes again";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(
                Syntax.Operands.NONE,
                List.of(),
                "rm_reconfigure\n\nA bad file changes nothing. Changed properties need a restart of the head.\n");
    }

    @Override
    public int run(Arguments arguments, Invoker caller) throws IOException {
        HeadFolder head = new HeadFolder(caller);
        List<String> deferred = head.hasSocket() ? changedSettings(SiteFiles.of(caller)) : List.of();
        ClassesView classes = ClusterApi.of(caller).reloadClasses();
        classes.ignored().forEach(key -> caller.terminal().println("No effect: " + Texts.oneLine(key)));
        caller.terminal().println("OK: " + classes.classes().size() + " classes (" + classes.source() + ")");
        if (!deferred.isEmpty()) {
            caller.terminal()
                    .warn(
                            "the change of " + String.join(", ", deferred)
                                    + " applies after `stop_ducc --head --stop` and `start_ducc -c head`, which leave work running");
        }
        return Exit.OK;
    }

    private static List<String> changedSettings(SiteFiles site) throws IOException {
        Settings inForce = site.head().settings();
        return site.properties().settings().entrySet().stream()
                .filter(setting -> !inForce.text(setting.getKey()).equals(setting.getValue()))
                .map(setting -> setting.getKey().key())
                .toList();
    }
}
