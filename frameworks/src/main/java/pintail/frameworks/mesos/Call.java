package pintail.frameworks.mesos;

import java.time.Duration;
import java.util.List;

/** A call of a subscribed framework, checked for its form. */
sealed interface Call {
    /** DECLINE is an answer with no tasks. */
    record Answer(List<OfferId> offers, List<TaskOrder> tasks, Duration refusal) implements Call {}

    record Suppress(List<String> roles) implements Call {}

    record Revive(List<String> roles) implements Call {}

    record Kill(TaskId task) implements Call {}

    record Acknowledge(TaskId task, String uuid) implements Call {}

    record Reconcile(List<TaskId> tasks) implements Call {}

    record Teardown() implements Call {}

    /** A hint that Mesos' own allocator ignores too. */
    record Request() implements Call {}
}
