package pintail.transport;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;

/**
 * The signed content of a token: its identity, expiry and generation.
 *
 * @param expires in seconds since 1970
 * @param generation of a node's credential, or a head's epoch; raising the least that is accepted revokes it
 * @param voucher the node that vouched for the user who got it
 * @param record the row that stands for it, if it is one that can be listed and revoked
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record TokenClaims(
        Identity identity,
        long expires,
        long generation,
        @Nullable Voucher voucher,
        @Nullable UUID record) {
    public record Voucher(NodeName node, long generation) {}

    /** One that never expires. */
    public static TokenClaims of(Identity identity) {
        return new TokenClaims(identity, Long.MAX_VALUE, 0, null, null);
    }

    public TokenClaims until(Instant time) {
        return new TokenClaims(identity, time.getEpochSecond(), generation, voucher, record);
    }

    public TokenClaims inGeneration(long number) {
        return new TokenClaims(identity, expires, number, voucher, record);
    }

    public TokenClaims vouchedBy(@Nullable Voucher node) {
        return new TokenClaims(identity, expires, generation, node, record);
    }

    public TokenClaims recordedAs(UUID row) {
        return new TokenClaims(identity, expires, generation, voucher, row);
    }
}
