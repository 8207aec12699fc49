/**
 * The messages between the head and an agent: the desired state of its shares one way, and their actual state the
 * other. Start with {@link pintail.protocol.node.ToAgent} and {@link pintail.protocol.node.NodeReport}.
 */
package pintail.protocol.node;
