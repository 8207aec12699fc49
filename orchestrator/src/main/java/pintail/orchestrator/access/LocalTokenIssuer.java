package pintail.orchestrator.access;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.database.HeadAddress;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.transport.Identity;
import pintail.transport.TokenClaims;
import pintail.transport.TokenSigner;

/** Signs a token for a user whom a local socket has identified. It needs no store, so a standby can do it too. */
public record LocalTokenIssuer(TokenSigner signer, Settings settings, InstantSource clock) {
    /** {@code voucher} is the node whose socket it was, or null for the head's own. */
    public LocalLogin admit(UserName user, HeadAddress head, TokenClaims.@Nullable Voucher voucher) {
        Instant expires =
                clock.instant().plus(settings.duration(Setting.TOKEN_LIFETIME)).truncatedTo(ChronoUnit.SECONDS);
        return new LocalLogin(
                head.url(),
                user,
                signer.issue(TokenClaims.of(Identity.of(user)).until(expires).vouchedBy(voucher)),
                expires,
                head.trust());
    }
}
