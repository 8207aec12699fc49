/**
 * Messaging over the ActiveMQ broker, and the signed tokens that authenticate every connection. Start with
 * {@link pintail.transport.Messenger}, which {@link pintail.transport.BrokerLink} implements;
 * {@link pintail.transport.QueueAddress} says who may use each queue.
 */
package pintail.transport;
