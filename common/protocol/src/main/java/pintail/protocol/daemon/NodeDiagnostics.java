package pintail.protocol.daemon;

import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;

/**
 * The result of the head's live check of one node, for {@code ducc doctor}.
 *
 * @param fault why its agent wants no new shares, or empty
 * @param note why its enforcement is weaker than it could be, or empty
 * @param answer null if the node is down or did not answer
 */
@JsonTypeName("NodeCheckup")
public record NodeDiagnostics(
        NodeName name,
        boolean up,
        boolean drained,
        String fault,
        Enforcement enforcement,
        String note,
        @Nullable Answer answer) {
    /** {@code offset} is from the head's clock. */
    public record Answer(HostFacts host, DaemonFacts agent, ClockOffset offset) {}

    /** The agent's own part of the answer. */
    public record Report(HostFacts host, DaemonFacts agent) {}
}
