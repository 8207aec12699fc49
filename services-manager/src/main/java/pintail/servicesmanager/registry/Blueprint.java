package pintail.servicesmanager.registry;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import pintail.orchestrator.map.Task;
import pintail.orchestrator.map.WorkSpec;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.service.ServiceId;
import pintail.protocol.service.ServiceName;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a service's instances are made from. A change needs new ones.
 *
 * @param options as they were given, the owner's environment included
 */
public record Blueprint(int revision, ObjectNode options, WorkSpec spec) {
    public InstanceSpec instance() {
        return requireNonNull(spec.task().instance()).spec();
    }

    public boolean scaledByPinger() {
        return instance().hasPinger() && !instance().pingOnly();
    }

    public List<ServiceName> needs() {
        return spec.trigger().needs();
    }

    /** The specification of one instance of the service. */
    public WorkSpec numbered(Service service, int number) {
        Task task = spec.task();
        return new WorkSpec(
                new Task(
                        task.program(),
                        null,
                        new Task.Instance(service.name(), number, instance()),
                        null,
                        false,
                        task.context(),
                        logFolder(service.id())),
                spec.terms(),
                spec.trigger(),
                "instance " + number + " of " + service.name(),
                null,
                spec.options());
    }

    public String logFolder(ServiceId service) {
        return Path.of(spec.task().logParent(), "S-" + service).toString();
    }

    /** Leaves out the options, which may hold secrets. */
    @Override
    public String toString() {
        return "Blueprint[" + revision + ", " + spec + "]";
    }
}
