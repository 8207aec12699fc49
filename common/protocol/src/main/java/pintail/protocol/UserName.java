package pintail.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import pintail.protocol.text.Refusal;

/** A Unix login. */
public record UserName(@JsonValue String value) implements Comparable<UserName> {
    public static final UserName ROOT = new UserName("root");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public UserName {
        if (value.isEmpty()) {
            throw Refusal.invalid("a user name cannot be empty");
        }
    }

    @Override
    public int compareTo(UserName other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
