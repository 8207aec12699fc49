package pintail.protocol.node;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The answer to a request of the head's, or one line on why there is none. */
public record AgentReply(
        UUID request, @Nullable JsonNode answer, @Nullable String error) {}
