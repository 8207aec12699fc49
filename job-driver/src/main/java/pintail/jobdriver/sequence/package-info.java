/**
 * Ordered, acknowledged delivery between a driver and a job process, over messages that may be lost or repeated. Start
 * with {@link Outbox}.
 */
package pintail.jobdriver.sequence;
