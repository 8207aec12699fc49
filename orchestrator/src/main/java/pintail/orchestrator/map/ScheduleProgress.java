package pintail.orchestrator.map;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.api.WorkView;

/**
 * The time up to which a schedule has submitted or skipped its runs. It is saved with each run, so no time is served
 * twice or forgotten.
 *
 * @param settledUntil each of its times up to this one has had its run or been skipped
 */
public record ScheduleProgress(Instant settledUntil, WorkView.@Nullable Skip lastSkip) {}
