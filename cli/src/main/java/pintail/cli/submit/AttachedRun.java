package pintail.cli.submit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.cli.client.WorkApi;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Deadline;
import pintail.cli.shell.Failure;
import pintail.cli.shell.OnInterrupt;
import pintail.cli.shell.Terminal;
import pintail.cli.work.LogReader;
import pintail.cli.work.WorkText;
import pintail.protocol.Refusal;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.files.LogPage;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkState;

/** A program in a share that uses this command's streams, and does not outlive it. */
final class AttachedRun {
    private static final Duration QUIET_WAIT = Duration.ofMillis(1500);
    private static final Duration CANCEL_WAIT = Duration.ofSeconds(15);

    private final WorkApi works;
    private final Caller caller;
    private final Terminal terminal;
    private volatile @Nullable WorkId id;
    private volatile boolean over;
    private String reasonTold = "";

    AttachedRun(WorkApi works, Caller caller) {
        this.works = works;
        this.caller = caller;
        this.terminal = caller.terminal();
    }

    /** Returns the work once it is Completed and all its output has been copied. */
    WorkView run(WorkRequest request) {
        OnInterrupt interrupt = new OnInterrupt(this::cancelAndLinger);
        try {
            WorkView submitted = works.submit(request.json()).work();
            id = submitted.id();
            explainWait(submitted, Deadline.after(Duration.ZERO));
            return attend(submitted);
        } catch (Failure | Refusal problem) {
            cancel("its ducc run could not go on");
            throw problem;
        } finally {
            interrupt.disarm();
            over = true;
        }
    }

    private WorkView attend(WorkView submitted) {
        works.api().rideOutRestarts(Deadline.never());
        Thread input = new Thread(new InputForwarder(works, submitted.id(), terminal), "stdin");
        input.setDaemon(true);
        input.start();
        Deadline quiet = Deadline.after(QUIET_WAIT);
        try {
            WorkView ended = new LogReader(works, this::copy).follow(submitted, work -> explainWait(work, quiet));
            if (ended.completion() != Completion.ProgramExit || !ended.reason().matches("(code=-?\\d+)?")) {
                terminal.warn(WorkText.name(ended) + " is " + WorkText.situation(ended));
            }
            return ended;
        } finally {
            // A thread that is blocked in a read would delay the JVM's exit.
            input.interrupt();
        }
    }

    private void copy(String file, byte[] bytes) {
        if (file.endsWith(LogPage.STDERR_SUFFIX)) {
            terminal.writeToStderr(bytes);
        } else {
            terminal.write(bytes);
        }
    }

    private void explainWait(WorkView work, Deadline quiet) {
        boolean waiting = work.state().compareTo(WorkState.Assigned) < 0
                || (work.state() == WorkState.Assigned && !work.reason().isEmpty());
        if (waiting && quiet.passed() && !work.reason().equals(reasonTold)) {
            reasonTold = work.reason();
            terminal.warn(WorkText.name(work) + " is " + WorkText.situation(work));
        }
    }

    /** The main thread goes on meanwhile, and copies what the program writes as it stops. */
    private void cancelAndLinger() {
        Deadline deadline = Deadline.after(CANCEL_WAIT);
        if (deadline.await(() -> id != null || over) && cancel("its ducc run was interrupted")) {
            deadline.await(() -> over);
        }
    }

    private boolean cancel(String reason) {
        WorkId known = id;
        if (known == null) {
            return false;
        }
        try {
            // A client of its own, which does not wait for a head that is away.
            WorkApi.of(caller).cancel(known, null, reason);
            return true;
        } catch (Refusal endedAlready) {
            return false;
        } catch (Failure unreachable) {
            terminal.warn("reservation " + known + " may still be running: `ducc cancel " + known + "` ends it");
            return false;
        }
    }
}
