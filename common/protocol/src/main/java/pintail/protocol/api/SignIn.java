package pintail.protocol.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Required;
import pintail.protocol.Secret;
import pintail.protocol.UserName;

/** The messages with which a browser signs in to the console. */
public final class SignIn {
    private SignIn() {}

    /** What {@code ducc web} prints. Its code follows a {@code #}, which browsers send to no server and no proxy. */
    public record Link(String url, Instant expires) {}

    /** The body of {@code POST /api/v1/sessions}. */
    public record Order(@Required @Nullable String code) {}

    /**
     * The answer, beside a cookie. The REST API takes that cookie only with {@code key} in {@link Headers#SESSION_KEY}.
     */
    public record Opened(UserName user, Secret key, Instant expires) {}

    /** How many sessions a request has ended. */
    public record Closed(int sessions) {}
}
