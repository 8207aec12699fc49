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
 * @param place rises from one task to the next
 * @param run null while it is pending
 */
record FlexTask(
        FlexTaskId id,
        long place,
        Kind kind,
        @JsonIgnore State state,
        @Nullable Run run,
        Trouble trouble) {
    /** Tasks of one kind can take each other's shares. {@code name} is a profile's, or a helper service's. */
    record Kind(String name, boolean helper, String constraint) {
        String askKey() {
            return (helper ? "service " : "profile ") + name + (constraint.isEmpty() ? "" : " where " + constraint);
        }
    }

    /** One launch. {@code endpoints} are those that it was told of; {@code active} is there to store the state. */
    record Run(ShareId share, int port, Endpoints endpoints, boolean active) {}

    /**
     * Why it was last launched again.
     *
     * @param detail may quote what the program said, and so is not for everyone
     * @param streak its failures in a row
     */
    record Trouble(String summary, String detail, int streak, Instant retry) {
        static final Trouble NONE = new Trouble("", "", 0, Instant.EPOCH);
    }

    /** The state is not stored, and follows from {@code killable} and {@code run} when the record is loaded. */
    @JsonCreator
    static FlexTask stored(FlexTaskId id, long place, Kind kind, @Nullable Run run, boolean killable, Trouble trouble) {
        State state = run == null ? State.PENDING : run.active ? State.ACTIVE : State.STAGING;
        return new FlexTask(id, place, kind, killable ? State.KILLABLE : state, run, trouble);
    }

    static FlexTask wanted(FlexTaskId id, long place, Kind kind) {
        return new FlexTask(id, place, kind, TASK.initial(), null, Trouble.NONE);
    }

    @JsonProperty
    boolean killable() {
        return state == State.KILLABLE;
    }

    FlexTask launched(ShareId share, int port, Endpoints endpoints) {
        return after(Event.LAUNCHED, new Run(share, port, endpoints, false), trouble);
    }

    FlexTask cameUp() {
        Run now = requireNonNull(run);
        return after(Event.CAME_UP, new Run(now.share, now.port, now.endpoints, true), trouble);
    }

    FlexTask shareEnded(Trouble why) {
        return after(Event.SHARE_ENDED, null, why);
    }

    FlexTask flexedDown() {
        return after(Event.FLEX_DOWN, run, trouble);
    }

    private FlexTask after(Event event, @Nullable Run latest, Trouble why) {
        return new FlexTask(id, place, kind, TASK.next(state, event), latest, why);
    }
}
