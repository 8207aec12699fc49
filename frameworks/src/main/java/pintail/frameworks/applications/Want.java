package pintail.frameworks.applications;

import java.util.Comparator;
import pintail.protocol.Resources;

/**
 * A master's ask, checked.
 *
 * @param key the same for the same ask, whatever its count
 */
record Want(String key, String id, int priority, Resources each, Locality locality, int count) {
    /** A wish for a place goes before one for any, which could otherwise take that place. */
    static final Comparator<Want> URGENCY = Comparator.comparingInt(Want::priority)
            .reversed()
            .thenComparing(want -> want.locality().hosts().isEmpty())
            .thenComparing(want -> want.locality().racks().isEmpty());

    Want less(int granted) {
        return new Want(key, id, priority, each, locality, count - granted);
    }
}
