/**
 * Messaging over the ActiveMQ broker, and the signed tokens that authenticate every connection. Start with
 * {@link pintail.transport.Messenger}, which {@link pintail.transport.BrokerLink} implements for the head and agents, and {@link pintail.transport.RunnerLink} for a runner's shares;
 * {@link pintail.transport.QueueAddress} says who may use each address.
 */
package pintail.transport;
