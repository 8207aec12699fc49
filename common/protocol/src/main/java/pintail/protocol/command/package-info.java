/**
 * Finds the placeholders in a job's command, and how bash would treat a value at each place in shell text. Start with
 * {@link pintail.protocol.command.PlaceholderSyntax}, then {@link pintail.protocol.command.ShellLexer}.
 */
package pintail.protocol.command;
