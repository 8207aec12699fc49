/**
 * The commands that administer a running cluster through its API: nodes, classes, log levels and backups. Start with
 * {@link pintail.cli.cluster.NodeCommand}.
 */
package pintail.cli.cluster;
