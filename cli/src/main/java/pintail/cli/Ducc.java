package pintail.cli;

import java.io.IOException;
import java.util.List;
import pintail.cli.client.ClassPreloader;
import pintail.cli.compat.UserCommands;
import pintail.cli.compat.admin.AdminCommands;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Failure;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Table;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.DidYouMean;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Parser;
import pintail.cli.syntax.Verb;

/** The {@code ducc} command: picks the subcommand, and turns whatever goes wrong into one line and an exit code. */
public final class Ducc {
    private Ducc() {}

    public static void main(String[] words) {
        // Options are parsed as text, so picocli need not load its converters for dates and SQL.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        ClassPreloader.start();
        System.exit(run(List.of(words), Invoker.ofThisProcess()));
    }

    public static int run(List<String> words, Invoker caller) {
        if (!words.isEmpty() && UserCommands.NAMES.contains(words.get(0))) {
            return UserCommands.run(words.get(0), words.subList(1, words.size()), caller);
        }
        Subcommand named = words.isEmpty() ? null : Subcommand.find(words.get(0));
        try {
            if (!words.isEmpty() && AdminCommands.has(words.get(0))) {
                return AdminCommands.run(words.get(0), words.subList(1, words.size()), caller);
            }
            return named == null ? runGeneral(words, caller) : run(named, words.subList(1, words.size()), caller);
        } catch (IOException | RuntimeException problem) {
            Failure failure = Failure.of(problem);
            if (failure.exitCode() == Exit.OUTPUT_CLOSED) {
                return Exit.OUTPUT_CLOSED;
            }
            caller.terminal().warn(failure.getMessage());
            return named == Subcommand.RUN && failure.exitCode() != Exit.USAGE ? Exit.RUN_FAILED : failure.exitCode();
        }
    }

    private static int run(Subcommand named, List<String> words, Invoker caller) throws IOException {
        Command command = named.create();
        for (Verb verb : command.verbs()) {
            if (!words.isEmpty() && words.get(0).equals(verb.word())) {
                return run(named, verb, words.subList(1, words.size()), caller);
            }
        }
        if (!command.verbs().isEmpty() && !words.isEmpty() && !words.get(0).startsWith("-")) {
            List<String> known = command.verbs().stream().map(Verb::word).toList();
            throw Failure.usage("unknown command '" + named.word() + " " + words.get(0) + "': "
                    + DidYouMean.hint(words.get(0), known, "`ducc " + named.word() + " --help` lists them"));
        }
        return run(named, command, words, caller);
    }

    private static int run(Subcommand named, Command command, List<String> words, Invoker caller) throws IOException {
        Parser parser = named.parser(command);
        Arguments arguments = parser.parse(words);
        if (!arguments.has(Option.HELP)) {
            return command.run(
                    arguments, arguments.get(Subcommand.AS).map(caller::as).orElse(caller));
        }
        Table verbs = new Table();
        command.verbs().forEach(verb -> verbs.row("ducc " + named.word() + " " + verb.word(), verb.summary()));
        String more = command.verbs().isEmpty()
                ? ""
                : "\nCommands, each with its own --help:\n" + verbs.toString().indent(2);
        caller.terminal().print(parser.help() + more);
        return Exit.OK;
    }

    private static int runGeneral(List<String> words, Invoker caller) throws IOException {
        String first = words.isEmpty() ? "help" : words.get(0);
        if (first.equals("--version")) {
            caller.terminal().println("Pintail " + Ducc.class.getPackage().getImplementationVersion());
            return Exit.OK;
        }
        if (!List.of("help", "--help", "-h").contains(first)) {
            throw unknown(first);
        }
        if (words.size() < 2) {
            caller.terminal().print(Overview.text());
            return Exit.OK;
        }
        Subcommand topic = Subcommand.find(words.get(1));
        if (topic == null) {
            throw unknown(words.get(1));
        }
        return run(topic, List.of("--help"), caller);
    }

    private static Failure unknown(String word) {
        return Failure.usage("unknown command '" + word + "': "
                + DidYouMean.hint(word, Overview.commands().keySet(), "`ducc --help` lists them"));
    }
}
