package pintail.jobdriver.driver;

import java.io.IOException;
import pintail.protocol.items.Item;
import pintail.protocol.items.LeaseEvent;

/**
 * Decides whether a failed item is retried, and whether its process or its job ends. A UIMA job's error handler is one.
 */
public interface ErrorPolicy {
    ErrorPolicy NONE = (item, run) -> Decision.NONE;

    record Decision(boolean retry, boolean endProcess, boolean endJob) {
        public static final Decision NONE = new Decision(false, false, false);
    }

    /** If it throws, the job ends with that reason. */
    Decision decide(Item item, LeaseEvent.Finished run) throws IOException;
}
