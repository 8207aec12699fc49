package pintail.resourcemanager.round;

import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.resourcemanager.view.SchedulerNode;

/** A node, its total resources, and the bucket that counts their use. */
record NodeCapacity(SchedulerNode machine, Resources total, CapacityBucket bucket) {
    NodeName name() {
        return machine.name();
    }

    /** From 0 for an empty node to 1 for one that has run out of something. */
    double load() {
        return bucket.staying.shareOf(total, Resources.NONE, 0);
    }
}
