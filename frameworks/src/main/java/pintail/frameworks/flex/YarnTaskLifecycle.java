package pintail.frameworks.flex;

import static pintail.protocol.flex.FlexView.State.ACTIVE;
import static pintail.protocol.flex.FlexView.State.KILLABLE;
import static pintail.protocol.flex.FlexView.State.PENDING;
import static pintail.protocol.flex.FlexView.State.STAGING;

import java.util.EnumSet;
import pintail.orchestrator.lifecycle.Lifecycle;
import pintail.protocol.flex.FlexView.State;

/**
 * The lifecycle of a NodeManager or a helper, in Myriad's states. A killable task is forgotten once it has no share.
 */
public final class YarnTaskLifecycle {

    public enum Event {
        LAUNCHED,
        /** A NodeManager has registered, or a helper has started. */
        CAME_UP,
        SHARE_ENDED,
        FLEX_DOWN
    }

    public static final Lifecycle<State, Event> TASK = new Lifecycle.Definition<>(PENDING, Event.class)
            .move(Event.LAUNCHED, EnumSet.of(PENDING), STAGING)
            .otherwiseReject(Event.LAUNCHED)
            .move(Event.CAME_UP, EnumSet.of(STAGING), ACTIVE)
            .ignore(Event.CAME_UP, EnumSet.of(ACTIVE, KILLABLE))
            .otherwiseReject(Event.CAME_UP)
            .move(Event.SHARE_ENDED, EnumSet.of(STAGING, ACTIVE), PENDING)
            .ignore(Event.SHARE_ENDED, EnumSet.of(PENDING, KILLABLE))
            .move(Event.FLEX_DOWN, EnumSet.range(PENDING, ACTIVE), KILLABLE)
            .otherwiseReject(Event.FLEX_DOWN)
            .build();

    private YarnTaskLifecycle() {}
}
