package pintail.cli.work;

import java.time.Duration;
import java.util.List;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Deadline;
import pintail.client.Failure;
import pintail.client.WorkApi;
import pintail.protocol.api.WorkView;
import pintail.protocol.units.Durations;

/** {@code ducc wait}: waits for work to end. It also defines {@code --timeout} for every command that waits. */
public final class WaitCommand implements Command {
    public static final Option<Duration> TIMEOUT =
            Option.of("--timeout", "DURATION", "Give up after this long, with exit code 124", Durations::parse);

    public static void refuseTimeoutWithout(Option<Boolean> wait, Arguments arguments) {
        if (arguments.has(TIMEOUT) && !arguments.has(wait)) {
            throw Failure.usage("--timeout needs " + wait.name());
        }
    }

    /** Of {@link #TIMEOUT}, from now. */
    public static Deadline deadline(Arguments arguments) {
        return arguments.get(TIMEOUT).map(Deadline::after).orElseGet(Deadline::never);
    }

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.ID, List.of(TIMEOUT, Option.JSON), """
                ducc wait last && ducc results last > out.txt
                ducc wait 12 --timeout 5m --json
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        Deadline deadline = deadline(arguments);
        WorkApi works = WorkApi.of(caller);
        works.api().waitThroughRestarts(deadline);
        WorkView work = WorkWatcher.ofProgress(works, caller.terminal()).watch(works.find(arguments.id()), deadline);
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(work);
        }
        return WorkWatcher.exitCode(work);
    }
}
