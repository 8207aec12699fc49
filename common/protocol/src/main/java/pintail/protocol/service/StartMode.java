package pintail.protocol.service;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import pintail.protocol.text.Refusal;

/** When a service's instances run. */
public enum StartMode {
    /** Always kept at its count. */
    AUTOSTART,
    /** Started by the first dependant, and stopped once it has lingered after the last. */
    ON_DEMAND,
    /** Runs from a start to a stop. */
    MANUAL;

    public static StartMode parse(String text) {
        return Arrays.stream(values())
                .filter(mode -> mode.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("'" + text + "' is not one of autostart, on-demand and manual"));
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
