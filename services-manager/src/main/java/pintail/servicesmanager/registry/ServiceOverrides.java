package pintail.servicesmanager.registry;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.servicesmanager.registry.ServiceLifecycle.Event;
import pintail.servicesmanager.registry.ServiceLifecycle.State;

/**
 * What commands, demand and failures have changed of a service since it was registered, its lifecycle's state included.
 *
 * @param disabled null while it is enabled
 * @param started whether it was started by hand, and not stopped since
 * @param awake whether work needs it, or did within its linger
 * @param lastUse when its last dependant ended; null while it has one, and before the first
 * @param count set if a person or a check has asked for other than the registered number of instances
 * @param held whether it came from a backup, and no administrator has released it yet
 */
public record ServiceOverrides(
        @JsonProperty("ban") @Nullable Disabled disabled,
        boolean started,
        boolean awake,
        @Nullable Instant lastUse,
        @Nullable Integer count,
        boolean held) {
    public static final ServiceOverrides NEW = new ServiceOverrides(
            Disabled.in(ServiceLifecycle.SERVICE.initial(), ServiceReason.NONE), false, false, null, null, false);

    /** The state of a service that is not enabled, and what put it there. */
    public record Disabled(@JsonProperty("kind") State state, ServiceReason cause) {
        static @Nullable Disabled in(State state, ServiceReason cause) {
            return state == State.ENABLED ? null : new Disabled(state, cause);
        }
    }

    public State state() {
        return disabled == null ? State.ENABLED : disabled.state();
    }

    /** Only for a service that is not enabled. */
    public ServiceReason whyDisabled() {
        return requireNonNull(disabled).cause();
    }

    /** An event that is ignored leaves the earlier cause. */
    public ServiceOverrides after(Event event, ServiceReason cause) {
        if (!ServiceLifecycle.SERVICE.moves(state(), event)) {
            return this;
        }
        State next = ServiceLifecycle.SERVICE.next(state(), event);
        return new ServiceOverrides(Disabled.in(next, cause), started, awake, lastUse, count, held);
    }

    public ServiceOverrides withStarted(boolean changed) {
        return new ServiceOverrides(disabled, changed, awake, lastUse, count, held);
    }

    public ServiceOverrides withUse(boolean isAwake, @Nullable Instant last) {
        return new ServiceOverrides(disabled, started, isAwake, last, count, held);
    }

    public ServiceOverrides withCount(@Nullable Integer changed) {
        return new ServiceOverrides(disabled, started, awake, lastUse, changed, held);
    }

    public ServiceOverrides withHeld(boolean changed) {
        return new ServiceOverrides(disabled, started, awake, lastUse, count, changed);
    }

    public ServiceOverrides stopped(String why) {
        return after(Event.STOP, ServiceReason.of(why))
                .withStarted(false)
                .withUse(false, lastUse)
                .withCount(null);
    }
}
