package pintail.orchestrator.map;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.api.WorkView;

/**
 * How far a schedule has got. It is saved with each run, so no time is served twice or forgotten.
 *
 * @param settledUntil each of its times up to this one has had its run or been skipped
 */
public record ScheduleProgress(Instant settledUntil, WorkView.@Nullable Skip lastSkip) {}
