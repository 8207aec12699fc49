package pintail.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The id of a job, a reservation, a service instance or a framework. They share one sequence. */
public record WorkId(@JsonValue long value) implements Comparable<WorkId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public WorkId {}

    @Override
    public int compareTo(WorkId other) {
        return Long.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
