package pintail.resourcemanager.round;

import java.util.function.ToDoubleFunction;

/** A way to choose among nodes that have room. */
enum NodeScoring {
    SPREAD(NodeCapacity::load),
    PACK(capacity -> -capacity.load()),
    SMALLEST(capacity -> capacity.capacity().memory()),
    /** Drivers cannot be moved, so they are kept together, which leaves other nodes whole. */
    BESIDE_IMMOVABLES(capacity -> -capacity.bucket().immovables);

    @SuppressWarnings("ImmutableEnumChecker")
    private final ToDoubleFunction<NodeCapacity> distaste;

    NodeScoring(ToDoubleFunction<NodeCapacity> distaste) {
        this.distaste = distaste;
    }

    /** The node with the lower value is taken. */
    double distaste(NodeCapacity capacity) {
        return distaste.applyAsDouble(capacity);
    }
}
