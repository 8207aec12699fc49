package pintail.servicesmanager.registry;

import static pintail.servicesmanager.registry.InstanceLifecycle.State.FAILING;
import static pintail.servicesmanager.registry.InstanceLifecycle.State.INITIALIZING;
import static pintail.servicesmanager.registry.InstanceLifecycle.State.LEAVING;
import static pintail.servicesmanager.registry.InstanceLifecycle.State.NEW;
import static pintail.servicesmanager.registry.InstanceLifecycle.State.PASSING;

import java.util.EnumSet;
import pintail.orchestrator.lifecycle.Lifecycle;

/** The lifecycle of a service's instance. Reports may come late or twice, so none is rejected, and leaving is final. */
public final class InstanceLifecycle {
    public enum State {
        /** Its sidecar has not reported yet. */
        NEW,
        /** It has never passed a check. */
        INITIALIZING,
        PASSING,
        /** It has passed a check, but its latest failed or is overdue. */
        FAILING,
        /** Its work is ending, and has been counted as a failure if it is one. */
        LEAVING
    }

    public enum Event {
        CHECK_PASSED,
        /** Its latest check failed, or its sidecar has finished none yet. */
        CHECK_NOT_PASSED,
        CHECK_OVERDUE,
        ENDING
    }

    public static final Lifecycle<State, Event> INSTANCE = new Lifecycle.Definition<>(NEW, Event.class)
            .move(Event.CHECK_PASSED, EnumSet.of(NEW, INITIALIZING, FAILING), PASSING)
            .ignore(Event.CHECK_PASSED, EnumSet.of(PASSING, LEAVING))
            .move(Event.CHECK_NOT_PASSED, EnumSet.of(NEW), INITIALIZING)
            .move(Event.CHECK_NOT_PASSED, EnumSet.of(PASSING), FAILING)
            .ignore(Event.CHECK_NOT_PASSED, EnumSet.of(INITIALIZING, FAILING, LEAVING))
            .move(Event.CHECK_OVERDUE, EnumSet.of(PASSING), FAILING)
            .ignore(Event.CHECK_OVERDUE, EnumSet.of(NEW, INITIALIZING, FAILING, LEAVING))
            .move(Event.ENDING, EnumSet.range(NEW, FAILING), LEAVING)
            .ignore(Event.ENDING, EnumSet.of(LEAVING))
            .build();

    private InstanceLifecycle() {}
}
