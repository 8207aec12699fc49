package pintail.resourcemanager.view;

import java.util.Comparator;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.work.Role;

/**
 * Resources that one process holds on a node.
 *
 * @param leaving whether it has been told to stop; its space is free only once it is gone
 */
public record Share(
        ShareId id, UserName user, Role role, NodeName node, Resources resources, boolean leaving, Activity activity) {

    /** {@code investedMillis} is the work that evicting it would throw away. */
    public record Activity(boolean initialized, int itemsHeld, long investedMillis) {
        public static final Activity NONE = new Activity(false, 0, 0);
        /** The cheapest to evict first. */
        public static final Comparator<Activity> LEAST_INVESTED =
                Comparator.comparing(Activity::initialized).thenComparingLong(Activity::investedMillis);

        public boolean idle() {
            return itemsHeld == 0;
        }
    }

    public WorkId work() {
        return id.work();
    }
}
