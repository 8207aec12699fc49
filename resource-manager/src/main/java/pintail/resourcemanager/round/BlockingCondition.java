package pintail.resourcemanager.round;

/** What blocked work waits for: a {@link CapacityBucket}, or one of the {@link Common} conditions. */
interface BlockingCondition {
    enum Common implements BlockingCondition {
        /** What is free on the nodes. */
        NODES,
        /** Which nodes there are, and what they have in all. */
        INVENTORY,
        DRIVER_LIMIT,
        /** Only a change of the work itself, or time. */
        ITSELF
    }
}
