package pintail.protocol.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.util.Locale;
import pintail.protocol.NodeName;
import pintail.protocol.node.Enforcement;

/** A node in the REST API. */
public record NodeView(
        NodeName name,
        State state,
        long memoryBytes,
        long freeMemoryBytes,
        BigDecimal cpus,
        BigDecimal freeCpus,
        long gpus,
        long freeGpus,
        int shares,
        Enforcement enforcement,
        String note) {

    public enum State {
        UP,
        /** Its agent has not reported lately, so it gets no new work. */
        DOWN;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
