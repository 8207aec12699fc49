/**
 * The daemon on each node, which carries out the head's orders and reports on the node's shares. Start with {@link
 * Agent}.
 */
package pintail.agent;
