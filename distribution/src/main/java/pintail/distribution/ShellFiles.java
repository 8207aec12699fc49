package pintail.distribution;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import pintail.cli.syntax.Option;
import pintail.entrypoint.CommandTree;
import pintail.head.restore.RestoreMain;
import pintail.head.simulate.SimulateMain;
import pintail.provisioner.distribution.DistributionCommands;
import pintail.provisioner.profiles.ProfileCommands;

/** Writes the installation's {@code share} folder: the shell completion and the man pages. Only the build runs it. */
public final class ShellFiles {
    private ShellFiles() {}

    /** Takes the folder and Pintail's version. */
    public static void main(String[] arguments) throws IOException {
        write(Path.of(arguments[0]), arguments[1]);
    }

    static void write(Path share, String version) throws IOException {
        CommandLine ducc = commands();
        Path completions = Files.createDirectories(share.resolve("bash-completion/completions"));
        Files.writeString(completions.resolve("ducc"), completion(ducc));

        Path pages = Files.createDirectories(share.resolve("man/man1"));
        for (CommandLine command : Stream.concat(Stream.of(ducc), ducc.getSubcommands().values().stream())
                .toList()) {
            Files.writeString(pages.resolve(ManPage.name(command) + ".1"), ManPage.of(command, version));
        }
    }

    /** picocli's script turns bash's own completion off, which would leave none for programs and files. */
    private static String completion(CommandLine ducc) {
        return AutoComplete.bash("ducc", ducc).replaceAll("(?m)^.*compopt \\+o default\n", "");
    }

    /** With those that {@code bin/ducc} hands to other main classes. */
    private static CommandLine commands() {
        CommandLine ducc = CommandTree.build();
        adopt(ducc, "restore", new CommandLine(RestoreMain.class));
        adopt(ducc, "simulate", new CommandLine(SimulateMain.class));
        CommandLine provision = requireNonNull(ducc.getSubcommands().get("provision"));
        Stream.concat(ProfileCommands.all().stream(), DistributionCommands.all().stream())
                .map(CommandLine::new)
                .forEach(verb -> {
                    verb.getCommandSpec()
                            .addOption(OptionSpec.builder(Option.HELP.name())
                                    .description(Option.HELP.help())
                                    .build());
                    provision.addSubcommand(verb);
                });
        return ducc;
    }

    private static void adopt(CommandLine parent, String word, CommandLine command) {
        parent.addSubcommand(word, command.setCommandName(word));
    }
}
