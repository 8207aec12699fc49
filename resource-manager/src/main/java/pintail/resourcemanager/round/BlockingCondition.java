package pintail.resourcemanager.round;

/** What must give way before blocked work is worth another turn. */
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
