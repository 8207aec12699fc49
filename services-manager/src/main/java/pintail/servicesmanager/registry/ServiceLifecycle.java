package pintail.servicesmanager.registry;

import static pintail.servicesmanager.registry.ServiceLifecycle.State.DISABLED;
import static pintail.servicesmanager.registry.ServiceLifecycle.State.ENABLED;
import static pintail.servicesmanager.registry.ServiceLifecycle.State.FAILED;
import static pintail.servicesmanager.registry.ServiceLifecycle.State.STOPPED;

import java.util.EnumSet;
import pintail.orchestrator.lifecycle.Lifecycle;

/**
 * The lifecycle of a service, which says whether it may get new instances. Commands may be repeated and failures may
 * follow them, so none is rejected. The state that users see is that of its best instance.
 */
public final class ServiceLifecycle {
    public enum State {
        ENABLED,
        /** Disabled by hand. Its instances stay. */
        DISABLED,
        /** Disabled by hand, along with its instances. */
        STOPPED,
        /** Disabled by its failures. Its other instances stay. */
        FAILED
    }

    public enum Event {
        /** Starting a service also enables it. */
        ENABLE,
        DISABLE,
        STOP,
        FAIL
    }

    public static final Lifecycle<State, Event> SERVICE = new Lifecycle.Definition<>(ENABLED, Event.class)
            .move(Event.ENABLE, EnumSet.of(DISABLED, STOPPED, FAILED), ENABLED)
            .ignore(Event.ENABLE, EnumSet.of(ENABLED))
            .move(Event.DISABLE, EnumSet.of(ENABLED), DISABLED)
            .ignore(Event.DISABLE, EnumSet.of(DISABLED, STOPPED, FAILED))
            .move(Event.STOP, EnumSet.of(ENABLED, DISABLED, STOPPED, FAILED), STOPPED)
            .move(Event.FAIL, EnumSet.of(ENABLED), FAILED)
            .ignore(Event.FAIL, EnumSet.of(DISABLED, STOPPED, FAILED))
            .build();

    private ServiceLifecycle() {}
}
