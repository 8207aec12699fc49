/**
 * Starts, monitors and stops each share, and keeps a record on disk from which a new agent takes it over. Start with
 * {@link Shares}, then {@link ShareMonitor}.
 */
package pintail.agent.share;
