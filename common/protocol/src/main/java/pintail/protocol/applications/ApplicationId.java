package pintail.protocol.applications;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.Locale;

/**
 * An application's id, such as {@code application_1799143200000_0001}: when it was issued, and a number. Ids sort by
 * age.
 */
public record ApplicationId(@JsonValue String value) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ApplicationId {}

    public static ApplicationId of(Instant at, int number) {
        return new ApplicationId(String.format(Locale.ROOT, "application_%013d_%04d", at.toEpochMilli(), number));
    }

    @Override
    public String toString() {
        return value;
    }
}
