package pintail.frameworks.applications;

import static java.util.Objects.requireNonNull;
import static pintail.frameworks.applications.AttemptLifecycle.ATTEMPT;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.applications.AttemptLifecycle.Event;
import pintail.frameworks.applications.AttemptLifecycle.State;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.applications.FinalStatus;
import pintail.protocol.text.Texts;
import pintail.protocol.work.Completion;

/**
 * One run of an application's master.
 *
 * @param headUrl where it was told to find the head
 * @param contact null until it registers
 * @param finalReport null until it finishes
 */
record Attempt(
        int number,
        ShareId share,
        NodeName node,
        Instant started,
        String headUrl,
        @JsonIgnore State state,
        @Nullable Contact contact,
        @JsonProperty("verdict") @Nullable FinalReport finalReport,
        @Nullable End end) {
    record Contact(String host, int port, String trackingUrl) {}

    record FinalReport(FinalStatus status, String diagnostics) {
        WorkOutcome outcome() {
            Completion completion = switch (status) {
                case SUCCEEDED -> Completion.EndOfJob;
                case KILLED -> Completion.CanceledByDriver;
                case FAILED, UNDEFINED -> Completion.Error;
            };
            return WorkOutcome.of(completion, Texts.oneLine(diagnostics));
        }
    }

    record End(Blame blame, String diagnostics, Instant at) {}

    enum Blame {
        NONE,
        LAUNCH,
        MASTER
    }

    /** The state is not stored, and follows from the rest when the record is loaded. */
    Attempt {
        state = state != null ? state : stateOfStored(contact, finalReport, end);
    }

    private static State stateOfStored(
            @Nullable Contact contact, @Nullable FinalReport finalReport, @Nullable End end) {
        if (finalReport != null) {
            return end == null ? State.FINISHING : State.FINISHED;
        }
        if (end != null) {
            return end.blame() == Blame.NONE ? State.ABORTED : State.FAILED;
        }
        return contact == null ? State.LAUNCHED : State.REGISTERED;
    }

    static Attempt launched(int number, WorkProcess share, Instant now, String headUrl) {
        return new Attempt(number, share.id(), share.node(), now, headUrl, ATTEMPT.initial(), null, null, null);
    }

    /** Whether it has not ended. */
    boolean live() {
        return state.compareTo(State.FINISHING) <= 0;
    }

    boolean failed() {
        return state == State.FAILED;
    }

    Attempt registered(Contact given) {
        return new Attempt(
                number, share, node, started, headUrl, ATTEMPT.next(state, Event.REGISTER), given, finalReport, end);
    }

    /** An empty {@code trackingUrl} leaves the one that it registered. */
    Attempt finished(FinalReport given, String trackingUrl) {
        Contact known = requireNonNull(contact);
        Contact last = trackingUrl.isEmpty() ? known : new Contact(known.host(), known.port(), trackingUrl);
        return new Attempt(number, share, node, started, headUrl, ATTEMPT.next(state, Event.FINISH), last, given, end);
    }

    Attempt ended(End how) {
        State next = ATTEMPT.next(state, how.blame() == Blame.NONE ? Event.END : Event.FAIL);
        return new Attempt(number, share, node, started, headUrl, next, contact, finalReport, how);
    }
}
