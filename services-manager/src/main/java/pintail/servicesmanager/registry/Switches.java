package pintail.servicesmanager.registry;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What has been asked of a service since it was registered.
 *
 * @param started whether it was started by hand, and not stopped since
 * @param awake whether work needs it, or did within its linger
 * @param lastUse when its last dependant ended; null while it has one, and before the first
 * @param count set if a person or a check has asked for other than the registered number of instances
 * @param held whether it came from a backup, and no administrator has released it yet
 */
public record Switches(
        @Nullable Ban ban,
        boolean started,
        boolean awake,
        @Nullable Instant lastUse,
        @Nullable Integer count,
        boolean held) {
    public static final Switches NEW = new Switches(null, false, false, null, null, false);

    public boolean banned(Ban.Kind kind) {
        return ban != null && ban.kind() == kind;
    }

    public Switches withBan(@Nullable Ban changed) {
        return new Switches(changed, started, awake, lastUse, count, held);
    }

    public Switches withStarted(boolean changed) {
        return new Switches(ban, changed, awake, lastUse, count, held);
    }

    public Switches withUse(boolean isAwake, @Nullable Instant last) {
        return new Switches(ban, started, isAwake, last, count, held);
    }

    public Switches withCount(@Nullable Integer changed) {
        return new Switches(ban, started, awake, lastUse, changed, held);
    }

    public Switches withHeld(boolean changed) {
        return new Switches(ban, started, awake, lastUse, count, changed);
    }

    public Switches stopped(String why) {
        return new Switches(new Ban(Ban.Kind.STOPPED, Cause.of(why)), false, false, lastUse, null, held);
    }
}
