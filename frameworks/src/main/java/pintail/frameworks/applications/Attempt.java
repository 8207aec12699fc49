package pintail.frameworks.applications;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.WorkOutcome;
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
 * @param verdict null until it finishes
 */
record Attempt(
        int number,
        ShareId share,
        NodeName node,
        Instant started,
        String headUrl,
        @Nullable Contact contact,
        @Nullable Verdict verdict,
        @Nullable End end) {
    record Contact(String host, int port, String trackingUrl) {}

    record Verdict(FinalStatus status, String diagnostics) {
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

    boolean failed() {
        return end != null && end.blame() != Blame.NONE;
    }

    Attempt with(Contact registered) {
        return new Attempt(number, share, node, started, headUrl, registered, verdict, end);
    }

    Attempt with(Verdict given) {
        return new Attempt(number, share, node, started, headUrl, contact, given, end);
    }

    Attempt with(End how) {
        return new Attempt(number, share, node, started, headUrl, contact, verdict, how);
    }
}
