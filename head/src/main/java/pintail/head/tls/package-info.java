/**
 * The certificates of heads and brokers, from the site or from the cluster's own authority. Start with {@link
 * pintail.head.tls.ListenerTlsConfig}.
 */
package pintail.head.tls;
