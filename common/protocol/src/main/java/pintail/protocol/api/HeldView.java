package pintail.protocol.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.service.ServiceName;
import pintail.protocol.work.WorkKind;

/** Work, schedules included, and services that a restore holds back, or that have just been released. */
public record HeldView(List<Entry> work, List<ServiceName> services) {
    public record Entry(WorkId id, WorkKind kind, boolean schedule, UserName user) {}

    /** The body of {@code POST /api/v1/held/release}. */
    public record Release(
            boolean all,
            @Nullable List<WorkId> work,
            @Nullable List<ServiceName> services) {}
}
