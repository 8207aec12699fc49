/**
 * How a command declares its options, and how they are parsed and shown in its help. Start with
 * {@link pintail.cli.syntax.Command}.
 */
package pintail.cli.syntax;
