package pintail.resourcemanager.round;

import java.util.function.ToDoubleFunction;

/** A way to choose among nodes that have room. */
enum NodeScoring {
    SPREAD(NodeCapacity::load),
    PACK(node -> -node.load()),
    SMALLEST(node -> node.total().memory()),
    /** Drivers cannot be moved, so they are kept together, which leaves other nodes whole. */
    BESIDE_NON_PREEMPTABLE(node -> -node.bucket().nonPreemptable);

    @SuppressWarnings("ImmutableEnumChecker")
    private final ToDoubleFunction<NodeCapacity> cost;

    NodeScoring(ToDoubleFunction<NodeCapacity> cost) {
        this.cost = cost;
    }

    /** The node with the lower value is taken. */
    double cost(NodeCapacity node) {
        return cost.applyAsDouble(node);
    }
}
