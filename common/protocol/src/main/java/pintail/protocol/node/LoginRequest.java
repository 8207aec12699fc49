package pintail.protocol.node;

import java.util.UUID;
import pintail.protocol.UserName;

/**
 * An agent's request for a token for {@code user}, who has opened its socket. The head answers with a
 * {@link ToAgent.LoginAnswer}.
 */
public record LoginRequest(UUID request, UserName user) {}
