package pintail.protocol.provision;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** How far a machine has come on its way to running work. */
public enum InstallStage {
    /** It is in the node database, and has asked for nothing yet. */
    @JsonProperty("discovered")
    DISCOVERED,
    /** It is to be reinstalled once its work has left. */
    @JsonProperty("draining")
    DRAINING,
    @JsonProperty("rebooting")
    REBOOTING,
    /** It has fetched its kickstart or user data. */
    @JsonProperty("installing")
    INSTALLING,
    /** Its installer has finished, and its agent has yet to join. */
    @JsonProperty("installed")
    INSTALLED,
    @JsonProperty("running")
    RUNNING;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
