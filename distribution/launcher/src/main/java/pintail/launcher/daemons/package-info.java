/**
 * Starts and stops the head, broker and agents: in the background, in the foreground or under systemd. Start with
 * {@link pintail.launcher.daemons.Startup}, which is {@code ducc up}.
 */
package pintail.launcher.daemons;
