package pintail.orchestrator.search;

import pintail.protocol.WorkId;

/** What matches can be sorted by. */
public enum Sort {
    ID,
    USER,
    STATE,
    CLASS,
    POOL,
    DESCRIPTION,
    ITEMS,
    DURATION,
    COMPLETED;

    /** The same value that the store has in this sort's column. */
    Rank rank(WorkSummary summary) {
        WorkId id = summary.id();
        return switch (this) {
            case ID -> Rank.of(id.value(), id);
            case USER -> Rank.of(summary.user(), id);
            case STATE -> Rank.of(summary.stage().ordinal(), id);
            case CLASS -> Rank.of(summary.schedulingClass(), id);
            case POOL -> Rank.of(summary.pool(), id);
            case DESCRIPTION -> Rank.of(summary.label(), id);
            case ITEMS -> Rank.of(summary.items(), id);
            case DURATION -> Rank.of(summary.durationMillis(), id);
            case COMPLETED -> Rank.of(summary.completedMillis(), id);
        };
    }
}
