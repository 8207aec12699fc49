package pintail.protocol.work;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a process does for its work. */
public enum Role {
    DRIVER,
    /** A job process, or the program of a reservation. */
    WORKER;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
