package pintail.entrypoint;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import pintail.cli.Subcommand;
import pintail.cli.SubcommandRunner;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Verb;

/** All subcommands as one picocli model, from which the build makes the completion and the man pages. */
public final class CommandTree {
    private CommandTree() {}

    /** The subcommands' words under each heading of {@code ducc --help}, in its order. */
    public static Map<String, Set<String>> wordsByHeading() {
        Map<String, Set<String>> words = new LinkedHashMap<>();
        Overview.summaries().forEach((group, commands) -> words.put(group.heading(), commands.keySet()));
        return words;
    }

    public static CommandLine build() {
        CommandSpec root = CommandSpec.create().name("ducc");
        root.usageMessage()
                .customSynopsis(Overview.SYNOPSIS)
                .description(Overview.SUMMARY)
                .footer(Overview.EXAMPLES);
        root.addOption(OptionSpec.builder(Option.HELP.name())
                .description(Option.HELP.help())
                .build());
        root.addOption(
                OptionSpec.builder("--version").description("Show the version").build());
        for (Subcommand named : Subcommands.ALL) {
            Command command = named.create();
            CommandSpec branch = SubcommandRunner.parser(named, command).description();
            for (Verb verb : command.verbs()) {
                branch.addSubcommand(
                        verb.word(), SubcommandRunner.parser(named, verb).description());
            }
            root.addSubcommand(named.word(), branch);
        }
        return new CommandLine(root);
    }
}
