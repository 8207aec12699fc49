/**
 * The broker's sockets, as an ActiveMQ transport on a few threads. ActiveMQ's own takes a thread for each connection, or
 * with NIO for each handshake, and tens of thousands of those slow every collection and crowd out the head's writer.
 * Start with {@link pintail.transport.socket.SelectorServer}.
 */
package pintail.transport.socket;
