package pintail.protocol.daemon;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The mechanism with which a node enforces shares' limits. */
public enum Enforcement {
    CGROUP_V2,
    CGROUP_V1,
    /** The agent has no cgroup rights: it polls memory use, and kills a share that is over. */
    POLLING;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
