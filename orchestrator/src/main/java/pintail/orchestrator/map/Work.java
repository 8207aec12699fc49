package pintail.orchestrator.map;

import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.work.WorkFolder;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;

/** A job or a reservation in the OR map. {@code requestKey} is the Idempotency-Key that it was submitted with. */
public record Work(
        WorkId id, UUID uuid, UserName user, @Nullable String requestKey, WorkSpec spec, WorkStatus status) {
    public Work with(WorkStatus changed) {
        return new Work(id, uuid, user, requestKey, spec, changed);
    }

    public Work with(WorkSpec changed) {
        return new Work(id, uuid, user, requestKey, changed, status);
    }

    public WorkState state() {
        return status.state();
    }

    public boolean isJob() {
        return spec.kind() == WorkKind.JOB;
    }

    /** Whether its ending is still open. */
    public boolean active() {
        return status.ending() == null;
    }

    public boolean completed() {
        return state() == WorkState.Completed;
    }

    /** Empty until a process has started. */
    public Optional<WorkFolder> folder() {
        return Optional.ofNullable(status.logDirectory()).map(path -> new WorkFolder(path, uuid));
    }

    /** Such as {@code job 12}. */
    public String title() {
        return spec.kind() + " " + id;
    }
}
