package pintail.resourcemanager.round;

/** One who gets a fair share: a class, a user within a class, or a job of that user's. */
final class Party {
    final int weight;
    /** Between siblings, the lower goes first whatever they hold. */
    final long precedence;

    final Tally holds = new Tally();

    /** A user's shares that can be preempted. */
    final Bag<Seat> yielding = new Bag<>();

    Party(int weight, long precedence) {
        this.weight = Math.max(1, weight);
        this.precedence = precedence;
    }
}
