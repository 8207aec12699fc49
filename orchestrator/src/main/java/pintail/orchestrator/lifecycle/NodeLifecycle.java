package pintail.orchestrator.lifecycle;

import static pintail.resourcemanager.view.NodeState.DOWN;
import static pintail.resourcemanager.view.NodeState.DOWN_DRAINED;
import static pintail.resourcemanager.view.NodeState.DRAINED;
import static pintail.resourcemanager.view.NodeState.FAULTY;
import static pintail.resourcemanager.view.NodeState.UP;

import java.util.EnumSet;
import org.jspecify.annotations.Nullable;
import pintail.protocol.NodeName;
import pintail.protocol.api.Drain;
import pintail.protocol.node.Inventory;
import pintail.resourcemanager.view.NodeState;
import pintail.resourcemanager.view.SchedulerNode;

/**
 * The lifecycle of a node, and the only code that changes a node's state: the node itself belongs to the scheduler,
 * which knows no lifecycles. Reports and orders may come at any time, so none is rejected.
 */
public final class NodeLifecycle {
    public enum Event {
        REPORTED_HEALTHY,
        REPORTED_FAULT,
        LOST,
        DRAIN,
        RESUME
    }

    public static final Lifecycle<NodeState, Event> NODE = new Lifecycle.Definition<>(DOWN, Event.class)
            .move(Event.REPORTED_HEALTHY, EnumSet.of(FAULTY, DOWN), UP)
            .move(Event.REPORTED_HEALTHY, EnumSet.of(DOWN_DRAINED), DRAINED)
            .ignore(Event.REPORTED_HEALTHY, EnumSet.of(UP, DRAINED))
            .move(Event.REPORTED_FAULT, EnumSet.of(UP, DOWN), FAULTY)
            .move(Event.REPORTED_FAULT, EnumSet.of(DOWN_DRAINED), DRAINED)
            .ignore(Event.REPORTED_FAULT, EnumSet.of(FAULTY, DRAINED))
            .move(Event.LOST, EnumSet.of(UP, FAULTY), DOWN)
            .move(Event.LOST, EnumSet.of(DRAINED), DOWN_DRAINED)
            .ignore(Event.LOST, EnumSet.of(DOWN, DOWN_DRAINED))
            .move(Event.DRAIN, EnumSet.of(UP, FAULTY), DRAINED)
            .move(Event.DRAIN, EnumSet.of(DOWN), DOWN_DRAINED)
            .ignore(Event.DRAIN, EnumSet.of(DRAINED, DOWN_DRAINED))
            .move(Event.RESUME, EnumSet.of(DRAINED), UP)
            .move(Event.RESUME, EnumSet.of(DOWN_DRAINED), DOWN)
            .ignore(Event.RESUME, EnumSet.of(UP, FAULTY, DOWN))
            .build();

    private NodeLifecycle() {}

    /** A node after its agent's first report. */
    public static SchedulerNode joined(NodeName name, Inventory inventory) {
        return reported(
                new SchedulerNode(name, inventory, NODE.initial(), SchedulerNode.Overrides.NONE, null, 0), inventory);
    }

    public static SchedulerNode reported(SchedulerNode node, Inventory inventory) {
        Event event = inventory.fault().isEmpty() ? Event.REPORTED_HEALTHY : Event.REPORTED_FAULT;
        return after(node, event, inventory, node.drain());
    }

    public static SchedulerNode lost(SchedulerNode node) {
        return after(node, Event.LOST, node.inventory(), node.drain());
    }

    /** A later order replaces an earlier one. */
    public static SchedulerNode drain(SchedulerNode node, Drain order) {
        return after(node, Event.DRAIN, node.inventory(), order);
    }

    /** A fault that was reported while it was drained counts from now on. */
    public static SchedulerNode resume(SchedulerNode node) {
        SchedulerNode resumed = after(node, Event.RESUME, node.inventory(), null);
        return resumed.up() ? reported(resumed, node.inventory()) : resumed;
    }

    private static SchedulerNode after(SchedulerNode node, Event event, Inventory inventory, @Nullable Drain drain) {
        return new SchedulerNode(
                node.name(),
                inventory,
                NODE.lookUp(node.state(), event),
                node.overrides(),
                drain,
                node.failedLaunches());
    }
}
