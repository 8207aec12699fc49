/**
 * Starts users' programs, reads their output and stops them with all their descendants. Start with {@link CommandRun}.
 */
package pintail.jobdriver.child;
