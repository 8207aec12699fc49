package pintail.orchestrator.access;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import pintail.protocol.UserName;
import pintail.protocol.api.Admission;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.transport.Identity;
import pintail.transport.TokenSigner;

/** Gives tokens to users whom the kernel vouches for, and knows them again. Root and the head's owner administer. */
public final class Authenticator {
    private final TokenSigner signer;
    private final InstantSource clock;
    private final Duration lifetime;
    private final UserName owner;

    public Authenticator(TokenSigner signer, InstantSource clock, Settings settings, UserName owner) {
        this.signer = signer;
        this.clock = clock;
        this.lifetime = settings.duration(Setting.TOKEN_LIFETIME);
        this.owner = owner;
    }

    public Admission admit(UserName user, String url) {
        Instant expires = clock.instant().plus(lifetime).truncatedTo(ChronoUnit.SECONDS);
        return new Admission(url, user, signer.issue(Identity.of(user), expires), expires);
    }

    public Optional<Caller> authenticate(String token) {
        return signer.verify(token)
                .filter(identity -> identity.kind() == Identity.Kind.USER)
                .map(Identity::user)
                .map(user -> new Caller(user, user.equals(owner) || user.equals(UserName.ROOT)));
    }
}
