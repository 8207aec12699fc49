package pintail.entrypoint;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pintail.cli.Subcommand;
import pintail.cli.Subcommand.Group;

/** The text of {@code ducc --help}. */
final class Overview {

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

    /** The summary of each command by its word, in groups. */
    static Map<Group, Map<String, String>> summaries() {
        Map<Group, Map<String, String>> groups = new EnumMap<>(Group.class);
        for (Subcommand command : Subcommands.ALL) {
            add(groups, command.group(), command.word(), command.summary());
        }
        // These run the head's code, so bin/ducc starts them in place of Ducc.
        add(groups, Group.MAINTAIN, "restore", "Make the state folder a new incarnation of a backup's cluster");
        add(groups, Group.POLICY, "simulate", "Replay a trace through the scheduler to try a policy; needs no cluster");
        return groups;
    }

    private static void add(Map<Group, Map<String, String>> groups, Group group, String word, String summary) {
        groups.computeIfAbsent(group, unused -> new LinkedHashMap<>()).put(word, summary);
    }

    static List<String> words() {
        return summaries().values().stream()
                .flatMap(group -> group.keySet().stream())
                .toList();
    }

    static String text() {
        int width = words().stream().mapToInt(String::length).max().orElseThrow();
        StringBuilder text = new StringBuilder("Usage: " + SYNOPSIS + "\n\n" + SUMMARY + "\n");
        summaries().forEach((group, commands) -> {
            text.append("\n" + group.heading() + ":\n");
            commands.forEach((word, summary) ->
                    text.append("  " + word + " ".repeat(width - word.length() + 2) + summary + "\n"));
        });
        return text + "\n" + EXAMPLES;
    }
}
