package pintail.resourcemanager.policy;

/**
 * Bounds the cost of a round. Within these sizes every round weighs everything; past them it takes samples.
 *
 * @param waiting blocked works that all get a turn in each round, and that one review calls
 * @param queues of like works that wait for one condition, and are selected first when it changes
 * @param nodes searched for victims or for a place to reserve
 * @param allocations of one quota or limit, searched for victims
 * @param promises of room that is not free yet, or that a job may not use yet
 */
public record SamplingLimits(int waiting, int queues, int nodes, int allocations, int promises) {
    public static final SamplingLimits DEFAULT = new SamplingLimits(100, 8, 256, 1024, 1000);
}
