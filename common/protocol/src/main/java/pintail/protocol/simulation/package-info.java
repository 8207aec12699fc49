/**
 * Virtual time, and stand-ins for a node and a driver that make real reports. {@code ducc simulate}, the tests' fault
 * simulation and the scale benchmark are all built on them. Start with {@link pintail.protocol.simulation.StandInNode}.
 */
package pintail.protocol.simulation;
