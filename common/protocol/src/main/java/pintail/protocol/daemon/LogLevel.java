package pintail.protocol.daemon;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** How much a daemon logs, from the least to the most. */
public enum LogLevel {
    ERROR,
    WARN,
    INFO,
    DEBUG,
    TRACE;

    public static LogLevel parse(String text) {
        return Arrays.stream(values())
                .filter(level -> level.name().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid(
                        "'" + Texts.oneLine(text) + "' is not a level: use error, warn, info, debug or trace"));
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
