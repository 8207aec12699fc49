package pintail.protocol;

import java.util.UUID;

/**
 * All that a process needs to reach its cluster's broker.
 *
 * @param url one or more, separated by commas
 */
public record BrokerAccess(String url, UUID cluster, Secret credential, Trust trust) {
    /** For a broker on loopback. */
    public BrokerAccess(String url, UUID cluster, Secret credential) {
        this(url, cluster, credential, Trust.NONE);
    }

    public BrokerAccess with(Secret other) {
        return new BrokerAccess(url, cluster, other, trust);
    }
}
