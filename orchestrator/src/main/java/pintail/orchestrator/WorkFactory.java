package pintail.orchestrator;

import java.time.InstantSource;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkSpec;
import pintail.orchestrator.map.WorkStatus;
import pintail.orchestrator.supervisor.StateAccounting;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;

/** Makes new work. Its id is taken in the same change that stores it, so no id is ever given twice. */
public final class WorkFactory {
    private final InstantSource clock;
    private final Supplier<UUID> uuids;
    private final StateAccounting accounting;

    public WorkFactory(InstantSource clock, Supplier<UUID> uuids, StateAccounting accounting) {
        this.clock = clock;
        this.uuids = uuids;
        this.accounting = accounting;
    }

    /** Work as it would be, with id 0, for checks and dry runs. */
    public Work draft(UserName user, WorkSpec spec, @Nullable String requestKey) {
        return new Work(new WorkId(0), uuids.get(), user, requestKey, spec, WorkStatus.received(clock.instant()));
    }

    public Work create(OrMap map, Work draft) {
        WorkId id = map.nextWorkId();
        map.put(new Work(id, draft.uuid(), draft.user(), draft.requestKey(), draft.spec(), draft.status()));
        accounting.advance(map, id);
        return map.get(id);
    }
}
