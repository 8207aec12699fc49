/** Runs the head's periodic tasks: {@link Maintenance}. */
package pintail.orchestrator.timer;
