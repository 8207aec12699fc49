package pintail.protocol.items;

/** The right to run an item once. No two leases of a job share an id, even under different drivers. */
public record Lease(long id, Item item) {}
