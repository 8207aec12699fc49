package pintail.servicesmanager.instances;

import java.util.Optional;
import pintail.orchestrator.WorkFactory;
import pintail.orchestrator.map.MapIndex;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.supervisor.StateAccounting;
import pintail.protocol.Refusal;
import pintail.protocol.work.Completion;
import pintail.servicesmanager.registry.Ban;
import pintail.servicesmanager.registry.Blueprint;
import pintail.servicesmanager.registry.Cause;
import pintail.servicesmanager.registry.Instance;
import pintail.servicesmanager.registry.Service;

/** Starts and stops a service's instances as work in the OR map. */
public record Instances(WorkFactory factory, StateAccounting accounting) {
    Service start(OrMap map, Service service, int number) {
        Blueprint blueprint = service.blueprint();
        try {
            Work work = factory.create(map, factory.draft(service.owner(), blueprint.numbered(service, number), null));
            return service.with(
                    new Instance(work.id(), number, blueprint.revision(), Instance.Condition.NEW, null, null, 0));
        } catch (Refusal refusal) {
            return service.with(service.switches()
                    .withBan(new Ban(
                            Ban.Kind.FAILED, Cause.of("no instance can be made, since " + refusal.getMessage()))));
        }
    }

    /** Its end costs the service nothing. */
    public Service retire(OrMap map, Service service, Instance instance, String why) {
        if (map.find(instance.work()).isPresent()) {
            accounting.end(map, instance.work(), WorkOutcome.of(Completion.CanceledBySystem, why));
        }
        return service.with(instance.with(Instance.Condition.LEAVING));
    }

    static Optional<WorkProcess> processOf(MapIndex map, Instance instance) {
        return map.processesOf(instance.work()).stream()
                .filter(WorkProcess::live)
                .findFirst();
    }
}
