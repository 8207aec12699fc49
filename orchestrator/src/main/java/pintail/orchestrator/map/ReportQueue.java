package pintail.orchestrator.map;

import java.util.function.Consumer;

/** Queues a change for the writer without waiting. It may be dropped, so its source must repeat it. */
public interface ReportQueue {
    void offer(Consumer<OrMap> report);
}
