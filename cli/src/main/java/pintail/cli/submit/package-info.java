/**
 * The commands that create or change work. {@link pintail.cli.submit.SubmitCommand} shows the way from options, through
 * a {@link pintail.cli.submit.WorkRequest}, to the head.
 */
package pintail.cli.submit;
