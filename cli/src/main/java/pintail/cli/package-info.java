/**
 * The subcommands that talk to a cluster, listed in {@link pintail.cli.ClusterCommand}.
 * {@link pintail.cli.SubcommandRunner} runs any subcommand, the launcher's too.
 */
package pintail.cli;
