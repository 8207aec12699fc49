package pintail.orchestrator.access;

import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.text.TextLimits;
import pintail.protocol.Json;
import pintail.protocol.api.SubmissionsView;
import pintail.protocol.text.Refusal;

/**
 * The administrators' switch that stops the cluster from accepting new work. A block holds for administrators too, and
 * outlasts a restart.
 */
public final class SubmissionBlock {
    private final Database database;
    private final InstantSource clock;
    private volatile SubmissionsView state;

    public SubmissionBlock(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
        this.state = database.bodiesIn("submission_block", SubmissionsView.class).stream()
                .findFirst()
                .orElse(SubmissionsView.OPEN);
    }

    public SubmissionsView view() {
        return state;
    }

    public void requireOpen() {
        SubmissionsView now = state;
        if (now.blocked()) {
            throw Refusal.conflict(now.sentence());
        }
    }

    public synchronized SubmissionsView block(Caller caller, SubmissionsView.Order order) {
        String reason = TextLimits.reason(order.reason());
        caller.requireAdministrator("block submissions" + (reason.isEmpty() ? "" : " (" + reason + ")"));
        return save(
                new SubmissionsView(true, reason, caller.user(), clock.instant().truncatedTo(ChronoUnit.SECONDS)));
    }

    public synchronized SubmissionsView unblock(Caller caller) {
        caller.requireAdministrator("unblock submissions");
        return save(SubmissionsView.OPEN);
    }

    private SubmissionsView save(SubmissionsView next) {
        database.commit(() -> {
            database.sql().sql("delete from submission_block").update();
            if (next.blocked()) {
                database.sql()
                        .sql("insert into submission_block (body) values (?)")
                        .param(Json.write(next))
                        .update();
            }
        });
        state = next;
        return next;
    }
}
