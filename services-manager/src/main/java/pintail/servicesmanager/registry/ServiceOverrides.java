package pintail.servicesmanager.registry;

import com.fasterxml.jackson.annotation.JsonProperty;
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
public record ServiceOverrides(
        @JsonProperty("ban") @Nullable DisabledReason disabledReason,
        boolean started,
        boolean awake,
        @Nullable Instant lastUse,
        @Nullable Integer count,
        boolean held) {
    public static final ServiceOverrides NEW = new ServiceOverrides(null, false, false, null, null, false);

    public boolean banned(DisabledReason.Kind kind) {
        return disabledReason != null && disabledReason.kind() == kind;
    }

    public ServiceOverrides withBan(@Nullable DisabledReason changed) {
        return new ServiceOverrides(changed, started, awake, lastUse, count, held);
    }

    public ServiceOverrides withStarted(boolean changed) {
        return new ServiceOverrides(disabledReason, changed, awake, lastUse, count, held);
    }

    public ServiceOverrides withUse(boolean isAwake, @Nullable Instant last) {
        return new ServiceOverrides(disabledReason, started, isAwake, last, count, held);
    }

    public ServiceOverrides withCount(@Nullable Integer changed) {
        return new ServiceOverrides(disabledReason, started, awake, lastUse, changed, held);
    }

    public ServiceOverrides withHeld(boolean changed) {
        return new ServiceOverrides(disabledReason, started, awake, lastUse, count, changed);
    }

    public ServiceOverrides stopped(String why) {
        return new ServiceOverrides(
                new DisabledReason(DisabledReason.Kind.STOPPED, Cause.of(why)), false, false, lastUse, null, held);
    }
}
