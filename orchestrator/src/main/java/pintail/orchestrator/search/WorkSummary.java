package pintail.orchestrator.search;

import pintail.protocol.WorkId;
import pintail.protocol.work.WorkKind;

/** What a search sees of work, which is only what every user may see. */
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
