package pintail.frameworks.flex;

import pintail.protocol.flex.FlexTaskId;
import pintail.protocol.flex.FlexView;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.ShareId;
import static java.util.Objects.requireNonNull;

/**
 * A NodeManager or a helper that is wanted. It keeps its id through all its launches.
 *
 * @param place rises from one task to the next
 * @param run null while it is pending
 */
record FlexTask(FlexTaskId id, long place, Kind kind, @Nullable Run run, boolean killable, Trouble trouble) {
    /** Tasks of one kind can take each other's shares. {@code name} is a profile's, or a helper service's. */
    record Kind(String name, boolean helper, String constraint) {
        String askKey() {
            return (helper ? "service " : "profile ") + name + (constraint.isEmpty() ? "" : " where " + constraint);
        }
    }

    /** {@code endpoints} are those that it was told of. */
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

    FlexView.State state() {
        if (killable) {
            return FlexView.State.KILLABLE;
        }
        return run == null ? FlexView.State.PENDING : run.active ? FlexView.State.ACTIVE : FlexView.State.STAGING;
    }

    FlexTask launched(Run latest) {
        return new FlexTask(id, place, kind, latest, killable, trouble);
    }

    FlexTask active() {
        Run now = requireNonNull(run);
        return launched(new Run(now.share, now.port, now.endpoints, true));
    }

    FlexTask pending(Trouble why) {
        return new FlexTask(id, place, kind, null, killable, why);
    }

    FlexTask flexedDown() {
        return new FlexTask(id, place, kind, run, true, trouble);
    }
}
