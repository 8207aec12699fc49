/**
 * The diagnostics and log levels of the head and the agents, for {@code ducc doctor}. Start with
 * {@link pintail.protocol.daemon.NodeDiagnostics}.
 */
package pintail.protocol.daemon;
