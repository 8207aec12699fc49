package pintail.protocol.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.Required;
import pintail.protocol.Secret;
import pintail.protocol.UserName;

/**
 * A named token, without its secret.
 *
 * @param administrative whether it carries its user's rights as an administrator, for as long as they have them
 * @param node the node that vouched for the user when it was made
 */
public record TokenView(
        UUID id,
        String name,
        UserName user,
        State state,
        boolean administrative,
        @Nullable NodeName node,
        Instant created,
        Instant expires) {
    public enum State {
        VALID,
        EXPIRED,
        /** The node that vouched for it has been revoked. */
        VOID,
        REVOKED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The body of {@code POST /api/v1/tokens}; {@code expires} is a duration. */
    public record Order(
            @Required @Nullable String name, @Nullable String expires) {}

    /** The only answer that holds the secret. */
    public record Issued(@JsonUnwrapped TokenView view, Secret token) {}
}
