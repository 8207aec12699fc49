/**
 * The subcommands that deal with this machine's own daemons and files, and not only with the REST API.
 * {@link pintail.launcher.LocalCommand} lists them.
 */
package pintail.launcher;
