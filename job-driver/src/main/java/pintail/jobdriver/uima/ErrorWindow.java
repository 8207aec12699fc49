package pintail.jobdriver.uima;

import java.util.ArrayDeque;
import java.util.Deque;
import pintail.protocol.uima.UimaJob;

/** Counts the errors among a job process's latest items. */
final class ErrorWindow {
    private final UimaJob.Window limit;
    private final Deque<Long> errors = new ArrayDeque<>();
    private long items;

    ErrorWindow(UimaJob.Window limit) {
        this.limit = limit;
    }

    /** Returns whether this item has brought the errors to their threshold. */
    synchronized boolean exceededBy(boolean failed) {
        items++;
        if (!failed || limit.threshold() == 0) {
            return false;
        }
        errors.add(items);
        while (errors.element() <= items - limit.size()) {
            errors.remove();
        }
        return errors.size() >= limit.threshold();
    }
}
