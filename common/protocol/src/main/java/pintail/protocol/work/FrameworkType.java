package pintail.protocol.work;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The kinds of outside scheduler, by the API that each uses. */
public enum FrameworkType {
    /** A subscriber of Mesos' scheduler API. */
    MESOS,
    /** An application with a master of its own. */
    APPLICATION,
    /** The NodeManagers of a Hadoop YARN. */
    YARN;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
