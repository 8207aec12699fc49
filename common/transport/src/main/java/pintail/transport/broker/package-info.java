/**
 * The broker's side: ActiveMQ embedded in the head, and the plugin that authenticates clients and limits their traffic.
 * Start with {@link pintail.transport.broker.EmbeddedBroker}.
 */
package pintail.transport.broker;
