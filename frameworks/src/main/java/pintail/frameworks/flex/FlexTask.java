package pintail.frameworks.flex;

import static java.util.Objects.requireNonNull;
import static pintail.frameworks.flex.YarnTaskLifecycle.TASK;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.flex.YarnTaskLifecycle.Event;
import pintail.protocol.ShareId;
import pintail.protocol.flex.FlexTaskId;
import pintail.protocol.flex.FlexView.State;

/**
 * A NodeManager or a helper that is wanted. It keeps its id through all its launches.
 *
 * @param sequence rises from one task to the next
 * @param run null while it is pending
 */
record FlexTask(
        FlexTaskId id,
        @JsonProperty("place") long sequence,
        Kind kind,
        @JsonIgnore State state,
        @Nullable Run run,
        @JsonProperty("trouble") LastFailure lastFailure) {
    /** Tasks of one kind can take each other's shares. {@code name} is a profile's, or a helper service's. */
    record Kind(String name, boolean helper, String constraint) {
        String askKey() {
            return (helper ? "service " : "profile ") + name + (constraint.isEmpty() ? "" : " where " + constraint);
        }
    }

    /** One launch. {@code endpoints} are those that it was told of; {@code active} is there to store the state. */
    record Run(ShareId share, int port, ResourceManagerEndpoints endpoints, boolean active) {}

    /**
     * Why it was last launched again.
     *
     * @param detail may quote what the program said, and so is not for everyone
     * @param streak its failures in a row
     */
    record LastFailure(String summary, String detail, int streak, Instant retry) {
        static final LastFailure NONE = new LastFailure("", "", 0, Instant.EPOCH);
    }

    /** The state is not stored, and follows from {@code killable} and {@code run} when the record is loaded. */
    @JsonCreator
    static FlexTask stored(
            FlexTaskId id,
            @JsonProperty("place") long sequence,
            Kind kind,
            @Nullable Run run,
            boolean killable,
            @JsonProperty("trouble") LastFailure lastFailure) {
        State state = run == null ? State.PENDING : run.active ? State.ACTIVE : State.STAGING;
        return new FlexTask(id, sequence, kind, killable ? State.KILLABLE : state, run, lastFailure);
    }

    static FlexTask wanted(FlexTaskId id, long sequence, Kind kind) {
        return new FlexTask(id, sequence, kind, TASK.initial(), null, LastFailure.NONE);
    }

    @JsonProperty
    boolean killable() {
        return state == State.KILLABLE;
    }

    FlexTask launched(ShareId share, int port, ResourceManagerEndpoints endpoints) {
        return after(Event.LAUNCHED, new Run(share, port, endpoints, false), lastFailure);
    }

    FlexTask cameUp() {
        Run now = requireNonNull(run);
        return after(Event.CAME_UP, new Run(now.share, now.port, now.endpoints, true), lastFailure);
    }

    FlexTask shareEnded(LastFailure why) {
        return after(Event.SHARE_ENDED, null, why);
    }

    FlexTask flexedDown() {
        return after(Event.FLEX_DOWN, run, lastFailure);
    }

    private FlexTask after(Event event, @Nullable Run latest, LastFailure why) {
        return new FlexTask(id, sequence, kind, TASK.next(state, event), latest, why);
    }
}
