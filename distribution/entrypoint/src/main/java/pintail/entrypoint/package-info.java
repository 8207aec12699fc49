/**
 * {@link pintail.entrypoint.Ducc}, the main class of {@code bin/ducc}, and the overview of all commands. Its jar names
 * every module of commands, so that they share one classpath and one class archive.
 */
package pintail.entrypoint;
