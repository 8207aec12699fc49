package pintail.frameworks.mesos;

import java.util.List;
import pintail.protocol.NodeName;

/** What a framework is told. */
sealed interface Event {
    record Subscribed(FrameworkId framework) implements Event {}

    record Offered(FrameworkId framework, String role, List<Offer> offers) implements Event {}

    record Rescind(OfferId offer) implements Event {}

    record Update(TaskStatus status) implements Event {}

    record Failure(NodeName node) implements Event {}

    /** The last of its stream. */
    record Farewell(String message) implements Event {}

    record Heartbeat() implements Event {}
}
