package pintail.protocol.node;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.protocol.ExactTreeDeserializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;

/** An agent's answer to a request from the head, or one line on why there is none. */
@SuppressWarnings("ArrayRecordComponent")
public record AgentReply(
        UUID request,

        @JsonDeserialize(using = ExactTreeDeserializer.class) @Nullable
        JsonNode answer,

        @Nullable String error,
        @JsonIgnore byte[] bytes)
        implements CarriesBytes {
    private static final byte[] NONE = {};

    public AgentReply {
        bytes = requireNonNullElse(bytes, NONE);
    }

    public AgentReply(UUID request, @Nullable JsonNode answer, @Nullable String error) {
        this(request, answer, error, NONE);
    }

    @Override
    public AgentReply withBytes(byte[] carried) {
        return new AgentReply(request, answer, error, carried);
    }
}
