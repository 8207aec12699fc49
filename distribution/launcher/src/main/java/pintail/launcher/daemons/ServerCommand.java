package pintail.launcher.daemons;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Failure;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.SettingsText;
import pintail.protocol.state.StateFolder;

/** {@code ducc head} and {@code ducc broker}: they remember their settings, and then become the daemon. */
public final class ServerCommand implements Command {
    private final SystemdUnit unit;
    private final List<Option<Settings>> settings;
    private final Syntax syntax;

    private ServerCommand(SystemdUnit unit, Option<Settings> port, List<Option<?>> flags, String examples) {
        this.unit = unit;
        this.settings = List.of(SettingOptions.LISTEN, SettingOptions.ADVERTISE, port, SettingOptions.ANY);
        this.syntax = new Syntax(Syntax.Operands.NONE, flags, examples + """

                It logs to stderr, and stops on SIGTERM. Settings are remembered in the state folder, which is
                DUCC_STATE, else /var/lib/ducc for root and ~/.local/state/ducc for others.
                """).with(settings);
    }

    public static ServerCommand head() {
        return new ServerCommand(
                SystemdUnit.HEAD, SettingOptions.PORT, List.of(SettingOptions.COLD, Systemd.OPTION), """
                ducc head --listen 0.0.0.0 --systemd
                ducc head --listen 10.0.0.1 --advertise head.example.org
                """);
    }

    public static ServerCommand broker() {
        return new ServerCommand(
                SystemdUnit.BROKER,
                SettingOptions.shortcut("--port", "N", Setting.BROKER_PORT, "The broker's port (default 42134)"),
                List.of(Systemd.OPTION),
                """
                ducc broker --listen 10.0.0.9 --systemd
                """);
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public int run(Arguments arguments, Invoker caller) throws IOException {
        LocalState state = LocalState.ofService(caller);
        Daemon daemon = unit == SystemdUnit.HEAD ? state.head() : state.broker();
        Systemd systemd = arguments.has(Systemd.OPTION) ? Systemd.checked(caller, state) : null;
        DaemonLauncher launcher = new DaemonLauncher(caller, state);
        FileChannel lock = state.commandLock().createFolderAndTake();
        try (lock) {
            state.claim().refuseIfForeign();
            state.refuseIfFull();
            if (daemon.alive() && (systemd == null || !systemd.runs(unit))) {
                throw Failure.failed(daemon.title() + " already runs in " + state.folder() + daemon.pidInWords()
                        + ": stop it first");
            }
            remember(state, SettingOptions.changes(settings, arguments));
            if (unit == SystemdUnit.HEAD) {
                prepareHead(state, arguments.has(SettingOptions.COLD));
            }
        }
        if (systemd == null) {
            Foreground.exec(launcher, daemon, launcher.foregroundServer(unit == SystemdUnit.BROKER));
        } else {
            systemd.start(unit, unit == SystemdUnit.HEAD ? state::headAnswers : daemon::alive);
        }
        return Exit.OK;
    }

    private static void remember(LocalState state, Map<Setting, String> changes) throws IOException {
        // Even with nothing to change, a bad file is refused here, with its path.
        var unused = state.settings();
        String before = state.settingsText();
        String after = SettingsText.set(before, changes);
        if (!after.equals(before)) {
            PrivateFiles.replace(state.file(StateFolder.SETTINGS), after);
        }
    }

    private static void prepareHead(LocalState state, boolean cold) throws IOException {
        if (!state.isOfMachine()) {
            state.claim().make();
        }
        // A request is left standing, since systemd starts this command again, without the option.
        if (cold) {
            Files.write(state.file(StateFolder.COLD_START), new byte[0]);
        }
    }
}
