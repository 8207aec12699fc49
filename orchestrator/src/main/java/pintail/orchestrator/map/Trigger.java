package pintail.orchestrator.map;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.WorkId;
import pintail.protocol.service.ServiceName;

/**
 * The conditions for a work to start: prerequisites, a schedule and services.
 *
 * @param cron if set, the work never starts itself, but submits a copy of itself at each of these times
 * @param needs the services that must be available
 */
public record Trigger(List<Prerequisite> after, @Nullable Cron cron, List<ServiceName> needs) {

    /** Work that must end first. If it must succeed and does not, this work is cancelled. */
    public record Prerequisite(WorkId work, boolean mustSucceed) {}
}
