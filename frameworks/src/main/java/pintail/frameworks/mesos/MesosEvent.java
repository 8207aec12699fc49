package pintail.frameworks.mesos;

import java.util.List;
import pintail.protocol.NodeName;

/** An event of Mesos' scheduler API, which is sent on a framework's stream. */
sealed interface MesosEvent {
    record Subscribed(FrameworkId framework) implements MesosEvent {}

    record Offered(FrameworkId framework, String role, List<Offer> offers) implements MesosEvent {}

    record Rescind(OfferId offer) implements MesosEvent {}

    record Update(TaskStatus status) implements MesosEvent {}

    record Failure(NodeName node) implements MesosEvent {}

    /** The last of its stream. */
    record FinalError(String message) implements MesosEvent {}

    record Heartbeat() implements MesosEvent {}
}
