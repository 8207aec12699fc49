package pintail.entrypoint;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pintail.cli.ClusterCommand;
import pintail.cli.Subcommand;
import pintail.cli.shell.Table;
import pintail.launcher.LocalCommand;

/** What {@code ducc --help} says. */
final class Overview {
    static final List<Subcommand> SUBCOMMANDS = subcommands();
    static final String SYNOPSIS = "ducc COMMAND [options]";
    static final String SUMMARY = "Pintail runs jobs and programs on a cluster of Linux machines.";
    static final String EXAMPLES = """
            Examples:
              ducc demo
              ducc submit --glob '*.csv' --wait -- gzip -k {}
              ducc results last

            DUCC's own commands, such as ducc_submit and ducc_services, are in the same folder as this one.
            `ducc COMMAND --help` shows a command's options and examples; `ducc --version` the version.
            The cluster is found by DUCC_URL and DUCC_TOKEN, else the state folder DUCC_STATE, else this
            machine's agent, else ~/.local/state/ducc.
            """;

    private Overview() {}

    private static List<Subcommand> subcommands() {
        List<Subcommand> all = new ArrayList<>(List.of(LocalCommand.values()));
        all.addAll(List.of(ClusterCommand.values()));
        return List.copyOf(all);
    }

    /** Each command's summary, by its word. */
    static Map<String, String> commands() {
        Map<String, String> commands = new LinkedHashMap<>();
        for (Subcommand command : SUBCOMMANDS) {
            commands.put(command.word(), command.summary());
        }
        // These run the head's code, so bin/ducc starts them in place of Ducc.
        commands.put("restore", "Make the state folder a new incarnation of a backup's cluster");
        commands.put("simulate", "Replay a trace through the scheduler to try a policy; needs no cluster");
        return commands;
    }

    static String text() {
        Table commands = new Table();
        commands().forEach((word, summary) -> commands.row(word, summary));
        return "Usage: " + SYNOPSIS + "\n\n" + SUMMARY + "\n\nCommands:\n"
                + commands.toString().indent(2) + "\n" + EXAMPLES;
    }
}
