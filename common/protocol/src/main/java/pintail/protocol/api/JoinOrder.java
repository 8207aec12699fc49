package pintail.protocol.api;

import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;

/**
 * The body of {@code POST /api/v1/join-tokens}.
 *
 * @param expires a duration, 15 minutes by default
 * @param uses how many nodes may join with it, one by default
 * @param node the only name that it is good for; only such a token may replace a node that has joined before
 * @param trusted whether its nodes may vouch for root, system accounts and administrators
 */
public record JoinOrder(
        @Nullable String expires,
        @Nullable Integer uses,
        @Nullable NodeName node,
        boolean trusted) {}
