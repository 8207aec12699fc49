package pintail.resourcemanager.policy;

/**
 * Bounds the cost of a round. Within these sizes every round weighs everything; past them it takes samples.
 *
 * @param waiting blocked works that all get a turn in each round, and that one review calls
 * @param lines of like works behind one obstacle, that are called first when it gives way
 * @param nodes searched for victims or for a place to hold
 * @param seats of one quota or limit, searched for victims
 * @param promises of room that is not free yet, or that a job may not use yet
 */
public record SamplingLimits(int waiting, int lines, int nodes, int seats, int promises) {
    public static final SamplingLimits USUAL = new SamplingLimits(100, 8, 256, 1024, 1000);
}
