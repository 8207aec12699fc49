package pintail.orchestrator.search;

import pintail.protocol.WorkId;
import pintail.protocol.work.WorkKind;

/** The fields of work that a search can match and sort by, which are only those that every user may see. */
public interface WorkSummary {
    WorkId id();

    WorkKind kind();

    SearchStage stage();

    String user();

    String schedulingClass();

    String pool();

    String label();

    long items();

    long durationMillis();

    long completedMillis();

    String words();
}
