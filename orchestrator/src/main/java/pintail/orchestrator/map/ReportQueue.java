package pintail.orchestrator.map;

import java.util.function.Consumer;

/** The way to the writer for changes whose source will repeat them, so that one may be dropped. */
public interface ReportQueue {
    void offer(Consumer<OrMap> report);
}
