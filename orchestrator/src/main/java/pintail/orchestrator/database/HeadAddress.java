package pintail.orchestrator.database;

import pintail.protocol.Trust;
import pintail.transport.broker.ListenAddress;

/** A head's URL, and the certificates that clients should trust there. */
public record HeadAddress(String url, Trust trust) {
    /** The address but for its port, which is known only once the head listens. */
    public record Host(ListenAddress listener, Trust trust) {
        public HeadAddress at(int port) {
            return new HeadAddress(listener.url("http", "https", port), trust);
        }
    }
}
