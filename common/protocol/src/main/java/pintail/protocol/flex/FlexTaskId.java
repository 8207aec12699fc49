package pintail.protocol.flex;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * The id of a task of the elastic YARN: {@code nm.PROFILE.UUID} for a NodeManager, and {@code SERVICE.UUID} for a
 * helper.
 */
public record FlexTaskId(@JsonValue String value) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public FlexTaskId {}

    @Override
    public String toString() {
        return value;
    }
}
