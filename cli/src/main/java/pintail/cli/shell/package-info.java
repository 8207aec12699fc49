/**
 * A command's surroundings: its environment, standard streams, signals and exit code. Every command gets an
 * {@link pintail.cli.shell.Invoker}, so that tests can run it in their own JVM.
 */
package pintail.cli.shell;
