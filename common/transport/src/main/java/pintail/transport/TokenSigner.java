package pintail.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import pintail.protocol.Json;
import pintail.protocol.Secret;

/** Issues and checks a cluster's tokens: {@link TokenClaims} under an HMAC, so that none need be stored. */
public final class TokenSigner {
    private static final String ALGORITHM = "HmacSHA256";
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Mac> macs;

    private final InstantSource clock;

    public TokenSigner(byte[] key, InstantSource clock) {
        SecretKeySpec spec = new SecretKeySpec(key, ALGORITHM);
        macs = ThreadLocal.withInitial(() -> macOf(spec));
        this.clock = clock;
    }

    public Secret issue(Identity identity) {
        return issue(TokenClaims.of(identity));
    }

    public Secret issue(TokenClaims claims) {
        String payload = BASE64.encodeToString(Json.MAPPER.writeValueAsBytes(claims));
        return new Secret(payload + "." + signature(payload));
    }

    /** Empty if the token is not ours or has expired. */
    public Optional<TokenClaims> verify(String token) {
        String[] parts = token.split("\\.", -1);
        if (parts.length != 2
                || !MessageDigest.isEqual(signature(parts[0]).getBytes(UTF_8), parts[1].getBytes(UTF_8))) {
            return Optional.empty();
        }
        return Optional.of(Json.MAPPER.readValue(Base64.getUrlDecoder().decode(parts[0]), TokenClaims.class))
                .filter(claims -> clock.instant().getEpochSecond() < claims.expires());
    }

    private String signature(String payload) {
        return BASE64.encodeToString(macs.get().doFinal(payload.getBytes(UTF_8)));
    }

    private static Mac macOf(SecretKeySpec key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("every Java runtime has " + ALGORITHM, missing);
        }
    }
}
