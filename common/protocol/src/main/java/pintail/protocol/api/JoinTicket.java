package pintail.protocol.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Required;
import pintail.protocol.Secret;
import pintail.protocol.Trust;

/**
 * The ticket with which a new node joins: the head's URL, its certificate, and a token for {@code POST /api/v1/join}.
 */
public record JoinTicket(
        String url,
        Trust trust,
        Secret token,
        Instant expires,
        @Nullable NodeName node) {
    /** The body of {@code POST /api/v1/join}, which answers with the node's {@link BrokerAccess}. */
    public record Application(@Required @Nullable NodeName node) {}
}
