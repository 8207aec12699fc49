package pintail.resourcemanager.round;

import java.util.function.ToDoubleFunction;

/** A way to choose among nodes that have room. */
enum Taste {
    SPREAD(Offer::load),
    PACK(offer -> -offer.load()),
    SMALLEST(offer -> offer.capacity().memory()),
    /** Drivers cannot be moved, so they are kept together, which leaves other nodes whole. */
    BESIDE_IMMOVABLES(offer -> -offer.room().immovables);

    @SuppressWarnings("ImmutableEnumChecker")
    private final ToDoubleFunction<Offer> distaste;

    Taste(ToDoubleFunction<Offer> distaste) {
        this.distaste = distaste;
    }

    /** The node with the lower value is taken. */
    double distaste(Offer offer) {
        return distaste.applyAsDouble(offer);
    }
}
