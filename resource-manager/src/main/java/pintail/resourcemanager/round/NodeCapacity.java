package pintail.resourcemanager.round;

import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.resourcemanager.view.SchedulerNode;

/** A node, and what it has left to give. */
record NodeCapacity(SchedulerNode machine, Resources capacity, CapacityBucket bucket) {
    NodeName node() {
        return machine.name();
    }

    /** From 0 for an empty node to 1 for one that has run out of something. */
    double load() {
        return bucket.staying.shareOf(capacity, Resources.NONE, 0);
    }
}
