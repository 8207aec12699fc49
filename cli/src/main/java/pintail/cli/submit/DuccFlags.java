package pintail.cli.submit;

import java.util.List;
import java.util.Map;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.options.WorkOption;

/** DUCC's options that affect only the command, and are not sent as options of the work. */
public final class DuccFlags {
    public static final Option<String> SPECIFICATION = Option.text(
                    "--specification", "FILE", "Take options from a DUCC specification file")
            .alias("-f");
    public static final Option<Boolean> CANCEL_ON_INTERRUPT = Option.flag(
                    "--cancel-on-interrupt", "Wait, and cancel the work if this command dies")
            .alias("--cancel_on_interrupt");
    public static final Option<Boolean> ATTACH_CONSOLE = Option.flag(
                    "--attach-console", "Wait, and show what its processes print")
            .alias("--attach_console");
    public static final Option<Boolean> TIMESTAMP =
            Option.flag("--timestamp", "Put the time before each line on its state");
    public static final Option<Boolean> DEBUG = Option.flag("--debug", "Print the settings as they were read");

    /** Covers a command that is killed outright, or whose machine goes away. */
    private static final String UNWATCHED = "5m";

    private DuccFlags() {}

    public static void showIfAsked(Arguments arguments, Terminal terminal) {
        if (arguments.has(DEBUG)) {
            DuccSettings.written(arguments).forEach((key, value) -> terminal.note(key + " = " + value));
        }
    }

    /** With the wait that two of these imply, and without what they rule out. */
    public static Arguments withImplied(Arguments arguments, Terminal terminal) {
        Option<String> suppress = WorkFlags.option(WorkOption.SUPPRESS_CONSOLE_LOG);
        Arguments implied = arguments;
        if (arguments.has(ATTACH_CONSOLE) && arguments.has(suppress)) {
            terminal.warnAsDucc("suppress_console_log has no effect: attach_console shows what the logs hold");
            implied = new Arguments(Map.of(suppress.name(), List.of()), List.of()).over(arguments);
        }
        return arguments.has(ATTACH_CONSOLE) || arguments.has(CANCEL_ON_INTERRUPT)
                ? implied.with(SubmitOutput.WAIT, "true")
                : implied;
    }

    /** For work that the command watches to its end. It also has the head cancel the request's work, if need be. */
    public static CancelOnExit cancelOnExit(Arguments arguments, WorkRequest request, String command, Invoker caller) {
        if (arguments.has(CANCEL_ON_INTERRUPT)) {
            request.with(WorkOption.CANCEL_UNWATCHED, UNWATCHED);
        }
        return new CancelOnExit(arguments.has(CANCEL_ON_INTERRUPT), command, caller);
    }
}
