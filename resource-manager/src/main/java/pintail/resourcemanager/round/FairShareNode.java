package pintail.resourcemanager.round;

/**
 * One level of the fair-share hierarchy, with what it holds: a class, a user within a class, or a job of that user's.
 */
final class FairShareNode {
    final int weight;
    /** Between siblings, the lower goes first whatever they hold. */
    final long precedence;

    final ResourceSum holds = new ResourceSum();

    /** A user's shares that can be preempted. */
    final RandomAccessSet<Allocation> preemptable = new RandomAccessSet<>();

    FairShareNode(int weight, long precedence) {
        this.weight = Math.max(1, weight);
        this.precedence = precedence;
    }
}
