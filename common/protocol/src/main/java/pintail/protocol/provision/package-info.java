/**
 * The node database's rows and REST messages, and the network addresses in them. Start with
 * {@link pintail.protocol.provision.Host}.
 */
package pintail.protocol.provision;
