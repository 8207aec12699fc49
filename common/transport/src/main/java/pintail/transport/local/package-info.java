/**
 * Lock files, durable writes, Unix accounts and the socket that authenticates local users. Start with
 * {@link pintail.transport.local.PeerSocket}.
 */
package pintail.transport.local;
