package pintail.protocol.work;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The kinds of work, as the API names them. */
public enum WorkKind {
    JOB,
    /** A share: managed if it runs a program, otherwise just held. */
    RESERVATION,
    /** One instance of a registered service. */
    SERVICE,
    /** An outside scheduler, with shares of the sizes that it asks for. */
    FRAMEWORK;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
