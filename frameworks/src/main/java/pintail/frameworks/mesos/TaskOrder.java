package pintail.frameworks.mesos;

import pintail.orchestrator.map.FrameworkLaunch;
import pintail.protocol.Resources;
import pintail.protocol.units.PortRanges;

/** One task of a LAUNCH. A task that is wrong does not spoil the others. */
sealed interface TaskOrder {
    TaskId id();

    record Valid(TaskId id, String name, String agent, Resources resources, PortRanges ports, FrameworkLaunch launch)
            implements TaskOrder {}

    record Invalid(TaskId id, TaskStatus.Reason reason, String why) implements TaskOrder {}
}
