package pintail.protocol;

import java.util.UUID;

/**
 * The address and credential with which a process connects to its cluster's broker.
 *
 * @param url one or more, separated by commas
 */
public record BrokerAccess(String url, UUID cluster, Secret credential, Trust trust) {

    public BrokerAccess with(Secret other) {
        return new BrokerAccess(url, cluster, other, trust);
    }
}
