package pintail.frameworks.applications;

import static pintail.frameworks.applications.AttemptLifecycle.State.ABORTED;
import static pintail.frameworks.applications.AttemptLifecycle.State.FAILED;
import static pintail.frameworks.applications.AttemptLifecycle.State.FINISHED;
import static pintail.frameworks.applications.AttemptLifecycle.State.FINISHING;
import static pintail.frameworks.applications.AttemptLifecycle.State.LAUNCHED;
import static pintail.frameworks.applications.AttemptLifecycle.State.REGISTERED;

import java.util.EnumSet;
import pintail.orchestrator.lifecycle.Lifecycle;

/**
 * The lifecycle of one run of an application's master. A master's call that is out of order is refused before it
 * becomes an event, and only the current attempt gets any.
 */
public final class AttemptLifecycle {
    public enum State {
        LAUNCHED,
        REGISTERED,
        /** Its master has given its final status, and has yet to exit. */
        FINISHING,
        FINISHED,
        /** It counts against the application's limit. */
        FAILED,
        /** It ended through no fault of its own. */
        ABORTED
    }

    public enum Event {
        REGISTER,
        FINISH,
        FAIL,
        /** Its share or its application has ended, and its master is not to blame. */
        END
    }

    public static final Lifecycle<State, Event> ATTEMPT = new Lifecycle.Definition<>(LAUNCHED, Event.class)
            .move(Event.REGISTER, EnumSet.of(LAUNCHED, REGISTERED), REGISTERED)
            .otherwiseReject(Event.REGISTER)
            .move(Event.FINISH, EnumSet.of(REGISTERED), FINISHING)
            .otherwiseReject(Event.FINISH)
            .move(Event.FAIL, EnumSet.of(LAUNCHED, REGISTERED), FAILED)
            .otherwiseReject(Event.FAIL)
            .move(Event.END, EnumSet.of(LAUNCHED, REGISTERED), ABORTED)
            .move(Event.END, EnumSet.of(FINISHING), FINISHED)
            .otherwiseReject(Event.END)
            .build();

    private AttemptLifecycle() {}
}
