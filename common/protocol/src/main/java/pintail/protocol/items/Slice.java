package pintail.protocol.items;

import java.util.List;

/**
 * A run of consecutive entries of a numbered sequence, which the receiver takes in order and once.
 *
 * @param first how many entries come before these; an empty slice thus shows whether any were lost
 */
public record Slice<T>(long first, List<T> entries) {
    /** How many entries the receiver has taken, and whether it has seen that the next ones were lost. */
    public record Receipt(long taken, boolean gap) {}
}
