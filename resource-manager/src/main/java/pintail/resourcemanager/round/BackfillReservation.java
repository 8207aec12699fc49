package pintail.resourcemanager.round;

import java.time.Instant;
import java.util.Set;
import pintail.protocol.Resources;

/**
 * A room kept for a bid that does not fit yet, so that smaller work cannot pass it for ever.
 *
 * @param until when the seats in its way must have ended
 * @param gone the seats that will have ended or been preempted when the bid takes its {@code need}
 */
record BackfillReservation(PlacementRequest request, Resources need, Instant until, Set<Allocation> gone) {}
