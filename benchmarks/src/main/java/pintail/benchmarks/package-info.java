/**
 * Thousands of simulated nodes and drivers in one process, which load a real head and broker for the scale benchmark.
 * Start with {@link pintail.benchmarks.FleetMain}.
 */
package pintail.benchmarks;
