package pintail.cli.submit;

import java.time.Duration;
import java.util.function.Consumer;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.work.OutputCopier;
import pintail.cli.work.WorkText;
import pintail.client.Deadline;
import pintail.client.WorkApi;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkState;

/** Runs a program in a share with this command's standard streams, and cancels it if the command ends first. */
public final class AttachedRun {
    private static final Duration QUIET_WAIT = Duration.ofMillis(1500);

    private final WorkApi works;
    private final Invoker caller;
    private final Terminal terminal;
    private String reasonPrinted = "";

    AttachedRun(WorkApi works, Invoker caller) {
        this.works = works;
        this.caller = caller;
        this.terminal = caller.terminal();
    }

    /** Feeds an attached program and copies its output, until it is Completed. The observer sees each earlier state. */
    public static WorkView attach(WorkView submitted, WorkApi works, Terminal terminal, Consumer<WorkView> observer) {
        InputForwarder forwarder = new InputForwarder(works, submitted.id(), terminal);
        Thread input = new Thread(forwarder, "stdin");
        input.setDaemon(true);
        input.start();
        try {
            return OutputCopier.of(submitted, works, terminal).follow(submitted, Deadline.never(), work -> {
                forwarder.throwIfFailed();
                observer.accept(work);
            });
        } finally {
            // A thread that is blocked in a read would delay the JVM's exit.
            input.interrupt();
        }
    }

    /** Returns the work once it is Completed and all its output has been copied. */
    WorkView run(WorkRequest request) {
        CancelOnExit cancelOnExit = new CancelOnExit(true, "ducc run", caller);
        return cancelOnExit.guard(
                () -> follow(cancelOnExit.register(works.submit(request.json())).work()));
    }

    private WorkView follow(WorkView submitted) {
        explainWait(submitted, Deadline.after(Duration.ZERO));
        works.api().waitThroughRestarts(Deadline.never());
        Deadline quiet = Deadline.after(QUIET_WAIT);
        WorkView ended = attach(submitted, works, terminal, work -> explainWait(work, quiet));
        if (ended.status().completion() != Completion.ProgramExit
                || !ended.status().reason().matches("(code=-?\\d+)?")) {
            terminal.warn(WorkText.sentence(ended));
        }
        return ended;
    }

    private void explainWait(WorkView work, Deadline quiet) {
        boolean waiting = work.state().compareTo(WorkState.Assigned) < 0
                || (work.state() == WorkState.Assigned
                        && !work.status().reason().isEmpty());
        if (waiting && quiet.passed() && !work.status().reason().equals(reasonPrinted)) {
            reasonPrinted = work.status().reason();
            terminal.warn(WorkText.sentence(work));
        }
    }
}
