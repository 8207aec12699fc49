package pintail.cli.flex;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.work.WaitCommand;
import pintail.client.Deadline;
import pintail.client.Failure;
import pintail.client.FlexApi;
import pintail.client.ServiceApi;
import pintail.client.WorkApi;
import pintail.protocol.WorkId;
import pintail.protocol.flex.FlexAnswer;
import pintail.protocol.flex.FlexView;
import pintail.protocol.text.Texts;
import pintail.protocol.work.WorkState;

/** Prints the outcome of a change to YARN's tasks, and with {@code --wait} waits for it to take effect. */
final class FlexReport {
    private static final Option<Boolean> WAIT = Option.flag("--wait", "Return when it has taken effect");
    static final List<Option<?>> OPTIONS = List.of(WAIT, WaitCommand.TIMEOUT, Option.JSON);

    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration FIRST_NOTE_DELAY = Duration.ofSeconds(5);

    private final Arguments arguments;
    private final Invoker caller;
    private final FlexApi flex;

    /** To be made before anything is changed, since it checks the options. */
    FlexReport(Arguments arguments, Invoker caller) {
        WaitCommand.refuseTimeoutWithout(WAIT, arguments);
        this.arguments = arguments;
        this.caller = caller;
        this.flex = FlexApi.of(caller);
    }

    FlexApi flex() {
        return flex;
    }

    int added(FlexAnswer answer) {
        return report(answer, view -> {
            FlexView.ResourceManager manager = view.resourceManager();
            if (manager == null) {
                throw Failure.failed("YARN has been stopped");
            }
            if (manager.address() == null) {
                if (!ServiceApi.of(caller)
                        .find(manager.service().value())
                        .control()
                        .enabled()) {
                    throw Failure.failed(
                            FlexText.of(manager) + "; `ducc service logs " + manager.service() + "` has its log");
                }
                return Optional.of(FlexText.of(manager));
            }
            return first(view, answer, task -> task.state() != FlexView.State.ACTIVE);
        });
    }

    int removed(FlexAnswer answer) {
        return report(answer, view -> first(view, answer, task -> true));
    }

    /** The tasks are forgotten at once, and their shares end with the framework. */
    int stopped(FlexAnswer answer, @Nullable WorkId work) {
        return report(
                answer,
                view -> Optional.ofNullable(work)
                        .filter(id ->
                                new WorkApi(flex.api()).find(id.toString()).state() != WorkState.Completed)
                        .map(id -> "work " + id + " is ending"));
    }

    private static Optional<String> first(FlexView view, FlexAnswer answer, Predicate<FlexView.Task> unsettled) {
        return view.tasks().stream()
                .filter(unsettled.and(task -> answer.tasks().contains(task.id())))
                .map(task -> task.id() + " is " + task.state() + (task.note().isEmpty() ? "" : ": " + task.note()))
                .findFirst();
    }

    private int report(FlexAnswer answer, Function<FlexView, Optional<String>> obstacle) {
        Terminal terminal = caller.terminal();
        answer.warnings().forEach(terminal::warn);
        if (arguments.has(Option.JSON)) {
            terminal.printJson(answer);
        } else {
            answer.tasks().forEach(task -> terminal.println(task.value()));
        }
        if (!arguments.has(WAIT)) {
            return Exit.OK;
        }
        Deadline deadline = WaitCommand.deadline(arguments);
        flex.api().waitThroughRestarts(deadline);
        Deadline quiet = Deadline.after(FIRST_NOTE_DELAY);
        String lastPrinted = "";
        for (Optional<String> why = obstacle.apply(flex.view()); why.isPresent(); why = obstacle.apply(flex.view())) {
            if (deadline.passed()) {
                throw new Failure(Failure.Kind.TIMED_OUT, "the timeout passed, and " + why.get());
            }
            if (quiet.passed() && !why.get().equals(lastPrinted)) {
                lastPrinted = why.get();
                terminal.note(Texts.oneLine(lastPrinted));
            }
            Deadline.pause(deadline.cap(PAUSE));
        }
        return Exit.OK;
    }
}
