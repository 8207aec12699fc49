package pintail.cli.submit;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.OnInterrupt;
import pintail.cli.work.WorkText;
import pintail.client.Deadline;
import pintail.client.Failure;
import pintail.client.WorkApi;
import pintail.protocol.api.WorkView;
import pintail.protocol.text.Refusal;

/** Cancels work whose command is interrupted or fails. */
public final class CancelOnExit {
    private static final Duration CANCEL_WAIT = Duration.ofSeconds(15);

    private final boolean wanted;
    private final String command;
    private final Invoker caller;
    private volatile @Nullable WorkView work;
    private volatile boolean over;

    public interface Errand<T> {
        T run() throws IOException;
    }

    /** Unless it is {@code wanted}, it cancels nothing. */
    public CancelOnExit(boolean wanted, String command, Invoker caller) {
        this.wanted = wanted;
        this.command = command;
        this.caller = caller;
    }

    /** The errand submits work, {@link #tie ties} it, and waits for it. */
    public <T> T hold(Errand<T> errand) {
        OnInterrupt interrupt = new OnInterrupt(this::cancelAndLinger);
        try {
            return errand.run();
        } catch (IOException | Failure | Refusal problem) {
            cancel("could not go on");
            throw Failure.of(problem);
        } finally {
            interrupt.disarm();
            over = true;
        }
    }

    public WorkApi.Submission tie(WorkApi.Submission submission) {
        work = submission.work();
        return submission;
    }

    /** The main thread goes on meanwhile, and copies what the program writes as it stops. */
    private void cancelAndLinger() {
        Deadline deadline = Deadline.after(CANCEL_WAIT);
        if (wanted && deadline.await(() -> work != null || over) && cancel("was interrupted")) {
            deadline.await(() -> over);
        }
    }

    private boolean cancel(String fate) {
        WorkView known = work;
        if (known == null || !wanted) {
            return false;
        }
        try {
            // A client of its own, which does not wait for a head that is away.
            WorkApi.of(caller).cancel(known.id(), null, "its " + command + " " + fate);
            return true;
        } catch (Refusal | Failure problem) {
            boolean endedAlready = problem instanceof Refusal refusal && refusal.code() != Refusal.Code.UNAVAILABLE;
            if (!endedAlready) {
                caller.terminal()
                        .warn(WorkText.name(known) + " may still be running: `ducc cancel " + known.id() + "` ends it");
            }
            return false;
        }
    }
}
