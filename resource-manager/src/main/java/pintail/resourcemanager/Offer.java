package pintail.resourcemanager;

import pintail.protocol.Resources;
import pintail.resourcemanager.view.Machine;

/**
 * What one node has to give in a round.
 *
 * @param now free at this moment, and not promised to work whose turn came earlier
 * @param soon the same, once the shares that are leaving have gone
 */
record Offer(Machine machine, Resources now, Resources soon) {
    Offer taking(Resources need) {
        return new Offer(machine, now.minus(need), soon.minus(need));
    }

    Offer regaining(Resources leaving) {
        return new Offer(machine, now, soon.plus(leaving));
    }
}
