/**
 * Starts users' programs in their shares, reads their output and stops them with all their descendants. Start with
 * {@link Spawner}.
 */
package pintail.jobdriver.child;
