package pintail.orchestrator.map;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.api.WorkOption;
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
        Trigger trigger,
        String description,
        @Nullable Long submitterPid,
        ObjectNode options) {
    public WorkKind kind() {
        if (task.framework() != null) {
            return WorkKind.FRAMEWORK;
        }
        if (task.instance() != null) {
            return WorkKind.SERVICE;
        }
        return task.job() == null ? WorkKind.RESERVATION : WorkKind.JOB;
    }

    /** One run of a schedule. */
    public WorkSpec unscheduled() {
        ObjectNode once = options.deepCopy().remove(List.of(WorkOption.CRON.key(), WorkOption.TIME_ZONE.key()));
        return new WorkSpec(task, terms, new Trigger(List.of(), null, trigger.needs()), description, null, once);
    }

    /** Leaves out the options, which may hold secrets. */
    @Override
    public String toString() {
        return "WorkSpec[" + task + ", " + terms + "]";
    }
}
