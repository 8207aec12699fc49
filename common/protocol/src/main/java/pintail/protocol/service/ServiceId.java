package pintail.protocol.service;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The number of a registration. None is given twice. */
public record ServiceId(@JsonValue long value) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ServiceId {}

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
