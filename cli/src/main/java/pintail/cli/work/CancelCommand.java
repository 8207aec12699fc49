package pintail.cli.work;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.WorkApi;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;

/** {@code ducc cancel}: cancels work and waits briefly for its end, or stops one of its processes. */
public final class CancelCommand implements Command {
    private static final Duration MAX_WAIT = Duration.ofSeconds(30);
    private static final Option<Integer> PROCESS =
            Option.count("--process", "Stop only this process; `ducc status` shows the numbers", 1, Integer.MAX_VALUE);
    private static final Option<String> REASON = Option.text("--reason", "TEXT", "Why, for the work's status");

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.ID, List.of(PROCESS, REASON, Option.JSON), """
                ducc cancel last
                ducc cancel 12 --process 3 --reason 'it hangs'
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        WorkApi works = WorkApi.of(caller);
        Integer process = arguments.get(PROCESS).orElse(null);
        WorkView work = works.cancel(
                works.resolve(arguments.id()), process, arguments.get(REASON).orElse(null));
        return report(work, process, works, arguments, caller);
    }

    /** Cancels work that has been looked up, for a command that takes only one kind of it. */
    static int cancel(WorkView work, WorkApi works, Arguments arguments, Invoker caller) {
        return report(works.cancel(work.id(), null, null), null, works, arguments, caller);
    }

    private static int report(
            WorkView cancelled, @Nullable Integer process, WorkApi works, Arguments arguments, Invoker caller) {
        WorkView work = cancelled;
        if (process == null && work.state() != WorkState.Completed) {
            work = works.await(work.id(), MAX_WAIT);
        }
        if (arguments.has(Option.JSON)) {
            caller.terminal().printJson(work);
        } else if (process == null) {
            caller.terminal().println(WorkText.sentence(work));
        } else {
            caller.terminal().println("process " + process + " of " + WorkText.name(work) + " was told to stop");
        }
        if (work.kind() == WorkKind.SERVICE) {
            caller.terminal().warn("its service replaces it: `ducc service stop` stops a service");
        }
        return Exit.OK;
    }
}
