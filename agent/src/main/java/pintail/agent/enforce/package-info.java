/**
 * Holds a share to its limits and finds its processes: with cgroups v2 or v1, or else by polling /proc. Start with
 * {@link Enforcer}.
 */
package pintail.agent.enforce;
