package pintail.webserver.http;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the token of an Authorization header. */
public final class BearerToken {
    private static final String SCHEME = "Bearer ";

    private BearerToken() {}

    public static Optional<String> in(@Nullable String header) {
        return Optional.ofNullable(header)
                .filter(given -> given.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(given -> given.substring(SCHEME.length()).strip());
    }
}
