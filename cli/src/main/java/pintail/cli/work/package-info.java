/** The commands that show, follow and cancel existing work. {@link pintail.cli.work.StatusCommand} is a typical one. */
package pintail.cli.work;
