/**
 * The OR map and the immutable values in it, which the store holds as JSON. Read {@link Work} and {@link Workload}
 * first, and then {@link OrMap}.
 */
package pintail.orchestrator.map;
