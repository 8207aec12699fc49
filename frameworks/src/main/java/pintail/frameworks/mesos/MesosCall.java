package pintail.frameworks.mesos;

import java.time.Duration;
import java.util.List;

/** A call of a subscribed framework, checked for its form. */
sealed interface MesosCall {
    /** DECLINE is an answer with no tasks. */
    record Answer(List<OfferId> offers, List<TaskOrder> tasks, Duration refusal) implements MesosCall {}

    record Suppress(List<String> roles) implements MesosCall {}

    record Revive(List<String> roles) implements MesosCall {}

    record Kill(TaskId task) implements MesosCall {}

    record Acknowledge(TaskId task, String uuid) implements MesosCall {}

    record Reconcile(List<TaskId> tasks) implements MesosCall {}

    record Teardown() implements MesosCall {}

    /** A hint that Mesos' own allocator ignores too. */
    record Request() implements MesosCall {}
}
