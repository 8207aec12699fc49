package pintail.resourcemanager.round;

import java.time.Instant;

/**
 * A room kept for a bid that does not fit yet, so that smaller work cannot pass it for ever.
 *
 * @param until when the seats in its way must have ended
 * @param change how the room's staying use will differ once the bid is in, which says what others may have meanwhile
 */
record Hold(Bid bid, Instant until, Tally change) {}
