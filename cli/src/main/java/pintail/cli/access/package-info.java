/**
 * The commands for tokens, browser sign-in, administrators, the audit log and the block on submissions.
 * {@link pintail.cli.access.TokenCommand} is a typical one.
 */
package pintail.cli.access;
