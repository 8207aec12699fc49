/**
 * The logging and the self-description that the head and the agent share. Start with
 * {@link pintail.transport.daemon.LogSetup}.
 */
package pintail.transport.daemon;
