package pintail.protocol.provision;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What a node does when it next boots from the network. */
public enum BootAction {
    @JsonProperty("install")
    INSTALL,
    @JsonProperty("os")
    OS;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
