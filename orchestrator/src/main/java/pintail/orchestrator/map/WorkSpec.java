package pintail.orchestrator.map;

import org.jspecify.annotations.Nullable;
import pintail.protocol.work.WorkKind;
import tools.jackson.databind.node.ObjectNode;

/**
 * A valid submission, with its defaults filled in.
 *
 * @param options as they were given, less the inherited environment, for a retry or a change to start from
 */
public record WorkSpec(
        Task task,
        Terms terms,
        String description,
        @Nullable Long submitterPid,
        ObjectNode options) {
    public WorkKind kind() {
        return task.job() == null ? WorkKind.RESERVATION : WorkKind.JOB;
    }

    /** Leaves out the options, which may hold secrets. */
    @Override
    public String toString() {
        return "WorkSpec[" + task + ", " + terms + "]";
    }
}
