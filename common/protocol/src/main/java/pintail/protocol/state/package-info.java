/**
 * The layout of a cluster's state folder, and the formats of its settings, lists of hosts and backups. Start with
 * {@link pintail.protocol.state.StateFolder} and {@link pintail.protocol.state.Setting}.
 */
package pintail.protocol.state;
