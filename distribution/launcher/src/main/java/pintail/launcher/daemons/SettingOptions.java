package pintail.launcher.daemons;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;

/** The options by which a command that starts daemons changes the state folder's settings. */
final class SettingOptions {
    static final Option<Settings> PORT =
            shortcut("--port", "N", Setting.HTTP_PORT, "The port of the REST API; 0 picks a free one");
    static final Option<Settings> LISTEN = shortcut(
            "--listen", "ADDRESS", Setting.LISTEN, "Where to listen, such as 0.0.0.0; off loopback, only with TLS");
    static final Option<Settings> ADVERTISE = shortcut(
            "--advertise", "NAME", Setting.ADVERTISE, "The name or address by which others reach this machine");
    static final Option<Settings> ANY = Option.of(
                    "--set", "KEY=VALUE", "Any setting of " + StateFolder.SETTINGS, SettingOptions::assignment)
            .repeated();
    static final Option<Boolean> COLD =
            Option.flag("--cold", "Cancel all unfinished work as the head starts; not remembered");

    private SettingOptions() {}

    static Option<Settings> shortcut(String name, String label, Setting setting, String help) {
        return Option.of(name, label, help, text -> Settings.DEFAULTS.with(setting, text));
    }

    private static Settings assignment(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2) {
            throw Refusal.invalid("'" + text + "' has no value: write it like KEY=VALUE");
        }
        return Settings.DEFAULTS.with(Setting.named(parts[0].strip()), parts[1]);
    }

    static Map<Setting, String> changes(List<Option<Settings>> options, Arguments arguments) {
        Map<Setting, String> changes = new EnumMap<>(Setting.class);
        options.forEach(option -> arguments.all(option).forEach(one -> changes.putAll(one.given())));
        return changes;
    }
}
