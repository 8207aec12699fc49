package pintail.ducc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.DuccFlags;
import pintail.cli.submit.Placeholders;
import pintail.cli.submit.SubmitOutput;
import pintail.cli.submit.WorkFlags;
import pintail.cli.submit.WorkRequest;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.QuotedList;

/** What the commands that make work or services have in common. */
final class Requests {
    /** Where work goes and what it is given. Those that DUCC lacks have Pintail's names. */
    static final Set<WorkOption> PLACEMENT = Set.of(
            WorkOption.DESCRIPTION,
            WorkOption.CLASS,
            WorkOption.MACHINES,
            WorkOption.POOL,
            WorkOption.PRIORITY,
            WorkOption.CPUS,
            WorkOption.GPUS,
            WorkOption.DISK,
            WorkOption.RESOURCE,
            WorkOption.CONSTRAINT);

    static final Set<WorkOption> OF_PROGRAMS = Set.of(
            WorkOption.MEMORY, WorkOption.WORKING_DIRECTORY, WorkOption.LOG_DIR, WorkOption.ENV, WorkOption.NEEDS);
    static final Set<WorkOption> OF_WORK =
            Set.of(WorkOption.SUPPRESS_CONSOLE_LOG, WorkOption.TIME_LIMIT, WorkOption.AFTER, WorkOption.AFTER_ANY);
    static final List<Option<?>> STEERING =
            List.of(DuccFlags.SPECIFICATION, SubmitOutput.WAIT, DuccFlags.CANCEL_ON_INTERRUPT, DuccFlags.TIMESTAMP);

    static final Option<String> EXECUTABLE = Option.text("--process_executable", "PROGRAM", "The program to run");
    static final Option<List<String>> EXECUTABLE_ARGS =
            Option.of("--process_executable_args", "LIST", "Its arguments", QuotedList::split);

    static final String NO_DESCRIPTION = "[Empty Description]";
    private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

    private Requests() {}

    static List<Option<?>> options(List<Set<WorkOption>> shared, List<Option<?>> own) {
        List<Option<?>> all = new ArrayList<>(
                WorkFlags.options(shared.stream().flatMap(Set::stream).collect(Collectors.toSet())));
        all.addAll(own);
        return all;
    }

    static WorkRequest request(Arguments arguments, Invoker caller) {
        return WorkFlags.request(arguments, caller).inheriting(inherited(caller));
    }

    /** Unlike {@code ducc}, these commands pass on only a few variables. */
    static Map<String, String> inherited(Invoker caller) {
        Map<String, String> variables = new TreeMap<>(caller.environment());
        variables.keySet().retainAll(Placeholders.PROPAGATED);
        variables.put("PATH", DEFAULT_PATH);
        return variables;
    }

    static List<String> command(Arguments arguments) {
        return Stream.concat(
                        Stream.of(DuccCommand.required(EXECUTABLE, arguments)),
                        arguments.get(EXECUTABLE_ARGS).orElse(List.of()).stream())
                .toList();
    }
}
