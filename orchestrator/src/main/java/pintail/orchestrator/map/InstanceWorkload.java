package pintail.orchestrator.map;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Secret;
import pintail.protocol.WorkId;
import pintail.protocol.node.Launch;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.service.ServiceName;
import pintail.protocol.work.Program;
import pintail.protocol.work.WorkKind;

/** One instance of a service: a sidecar that runs the service's program and checks its health. */
public record InstanceWorkload(ServiceName service, int number, InstanceSpec spec) implements Workload {
    @Override
    public WorkKind kind() {
        return WorkKind.SERVICE;
    }

    @Override
    public @Nullable Program program() {
        return spec.program();
    }

    @Override
    public Launch.Payload payload(WorkStatus status, WorkProcess process, Supplier<Secret> credential) {
        return new Launch.Instance(spec, credential.get());
    }

    @Override
    public boolean wrapsProgram() {
        return true;
    }

    @Override
    public Map<String, String> variables() {
        return Map.of(InstanceSpec.NUMBER_VARIABLE, Integer.toString(number));
    }

    @Override
    public String title(WorkId id) {
        return "work " + id + " (instance " + number + " of service " + service + ")";
    }
}
