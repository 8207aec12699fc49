package pintail.protocol.work;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a process does for its work. */
public enum Role {
    DRIVER,
    /** Any share that is not a driver's: a job process, a reservation, an instance or a framework's share. */
    WORKER;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
