package pintail.protocol;

import java.util.UUID;

/** All that a process needs to reach its cluster's broker. */
public record BrokerAccess(String url, UUID cluster, Secret credential) {}
