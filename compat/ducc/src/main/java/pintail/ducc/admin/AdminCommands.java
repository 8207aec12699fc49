package pintail.ducc.admin;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Parser;
import pintail.launcher.daemons.HeadFolder;

/** DUCC's commands for administrators. Each has a script of its name beside {@code bin/ducc}. */
public final class AdminCommands {
    private static final Set<String> NAMES =
            Set.of("start_ducc", "stop_ducc", "check_ducc", "vary_off", "vary_on", "rm_reconfigure", "rm_qoccupancy");

    private AdminCommands() {}

    public static boolean has(String name) {
        return NAMES.contains(name);
    }

    public static int run(String name, List<String> words, Invoker caller) {
        try {
            return parseAndRun(name, words, caller);
        } catch (IOException | RuntimeException problem) {
            return Exit.report(problem, caller.terminal());
        }
    }

    private static int parseAndRun(String name, List<String> words, Invoker caller) throws IOException {
        AdminCommand command = switch (name) {
            case "start_ducc" -> new StartDucc();
            case "stop_ducc" -> new StopDucc();
            case "check_ducc" -> new CheckDucc();
            case "vary_off" -> new Vary(false);
            case "vary_on" -> new Vary(true);
            case "rm_reconfigure" -> new RmReconfigure();
            default -> new RmQOccupancy();
        };
        Parser parser = new Parser(name, command.summary(), command.syntax());
        Arguments arguments = command.parse(parser, words);
        if (arguments.has(Option.HELP)) {
            caller.terminal().print(parser.help());
            return Exit.OK;
        }
        HeadFolder head = new HeadFolder(caller);
        return command.run(arguments, head.hasSocket() || command instanceof StartDucc ? head.caller() : caller);
    }
}
