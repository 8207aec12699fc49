package pintail.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;

/** A node's name, which is safe in a file name and in a broker destination. */
public record NodeName(@JsonValue String value) implements Comparable<NodeName> {
    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,252}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public NodeName {
        if (!VALID.matcher(value).matches()) {
            throw Refusal.invalid("'" + value + "' is not a node name: use letters, digits, '.', '_' and '-'");
        }
    }

    @Override
    public int compareTo(NodeName other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
