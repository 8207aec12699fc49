package pintail.transport.broker;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.SortedMap;

/**
 * Commands from the head to the {@link TokenPlugin}, which takes these out of the queue {@code QueueAddress.BROKER}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface ToBroker {
    /** Every revocation there is: by identity, the least generation of a token that is still good. */
    @JsonTypeName("revocations")
    record Revocations(@JsonProperty("least_generations") SortedMap<String, Long> minGenerations) implements ToBroker {}

    /** Answered in {@code QueueAddress.BROKER_REPLIES} with an array of {@link QueueAdmin.QueueStatus}. */
    @JsonTypeName("census")
    record ListQueues() implements ToBroker {}
}
