package pintail.resourcemanager.round;

import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.resourcemanager.view.Machine;

/** A node, and what it has left to give. */
record Offer(Machine machine, Resources capacity, Room room) {
    NodeName node() {
        return machine.name();
    }

    /** From 0 for an empty node to 1 for one that has run out of something. */
    double load() {
        return room.staying.shareOf(capacity, Resources.NONE, 0);
    }
}
