package pintail.protocol.node;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.ExactTreeDeserializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;

/** An agent's answer to a request from the head, or one line on why there is none. */
public record AgentReply(
        UUID request,

        @JsonDeserialize(using = ExactTreeDeserializer.class) @Nullable
        JsonNode answer,

        @Nullable String error) {}
