/**
 * Starts a share's first process as its user, through the shell scripts among this package's resources. Start with
 * {@link ShareLauncher}.
 */
package pintail.agent.launch;
