package pintail.frameworks.mesos;

import static pintail.frameworks.mesos.MesosFrameworkLifecycle.State.DISCONNECTED;
import static pintail.frameworks.mesos.MesosFrameworkLifecycle.State.REMOVED;
import static pintail.frameworks.mesos.MesosFrameworkLifecycle.State.SUBSCRIBED;
import static pintail.frameworks.mesos.MesosFrameworkLifecycle.State.SUPPRESSED;

import java.util.EnumSet;
import pintail.orchestrator.lifecycle.Lifecycle;

/**
 * The lifecycle of a Mesos framework's subscription. It is not stored, since every framework is disconnected from a
 * head that has just started. A call without a subscription is refused before it becomes an event.
 */
public final class MesosFrameworkLifecycle {
    public enum State {
        DISCONNECTED,
        SUBSCRIBED,
        /** It is subscribed, and wants no offers. */
        SUPPRESSED,
        REMOVED
    }

    public enum Event {
        SUBSCRIBE,
        SUPPRESS,
        REVIVE,
        DISCONNECT,
        WORK_ENDED
    }

    public static final Lifecycle<State, Event> FRAMEWORK = new Lifecycle.Definition<>(DISCONNECTED, Event.class)
            .move(Event.SUBSCRIBE, EnumSet.of(DISCONNECTED), SUBSCRIBED)
            .otherwiseReject(Event.SUBSCRIBE)
            .move(Event.SUPPRESS, EnumSet.of(SUBSCRIBED), SUPPRESSED)
            .ignore(Event.SUPPRESS, EnumSet.of(SUPPRESSED))
            .otherwiseReject(Event.SUPPRESS)
            .move(Event.REVIVE, EnumSet.of(SUPPRESSED), SUBSCRIBED)
            .ignore(Event.REVIVE, EnumSet.of(SUBSCRIBED))
            .otherwiseReject(Event.REVIVE)
            .move(Event.DISCONNECT, EnumSet.of(SUBSCRIBED, SUPPRESSED), DISCONNECTED)
            .ignore(Event.DISCONNECT, EnumSet.of(DISCONNECTED, REMOVED))
            .move(Event.WORK_ENDED, EnumSet.of(DISCONNECTED, SUBSCRIBED, SUPPRESSED), REMOVED)
            .ignore(Event.WORK_ENDED, EnumSet.of(REMOVED))
            .build();

    private MesosFrameworkLifecycle() {}
}
