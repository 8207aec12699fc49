package pintail.servicesmanager.instances;

import static java.util.Objects.requireNonNull;

import java.time.InstantSource;
import java.util.Objects;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ExitCodes;
import pintail.protocol.work.ProcessState;
import pintail.servicesmanager.dependants.Dependants;
import pintail.servicesmanager.registry.Cause;
import pintail.servicesmanager.registry.InstanceLifecycle;
import pintail.servicesmanager.registry.ScalingPolicy;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;
import pintail.servicesmanager.registry.ServiceLifecycle;

/** Judges the instances that end or are given up: it backs off, undoes a roll, or disables the service. */
public final class InstanceFailurePolicy {

    private final Instances instances;
    private final Dependants dependants;
    private final InstantSource clock;

    public InstanceFailurePolicy(Instances instances, Dependants dependants, InstantSource clock) {
        this.instances = instances;
        this.dependants = dependants;
        this.clock = clock;
    }

    /** Takes note of the instances whose work is ending, and forgets those whose work is over. */
    public Service collect(OrMap map, Service before) {
        Service service = before;
        for (ServiceInstance instance : before.instances()) {
            Work work = map.find(instance.work()).orElse(null);
            if (!instance.leaving() && (work == null || !work.active())) {
                service = service.with(instance.after(InstanceLifecycle.Event.ENDING));
                service = work == null ? service : judge(map, service, instance, work);
            }
            if (work == null || work.completed()) {
                service = service.without(instance);
            }
        }
        return service;
    }

    /** A cancel, a drain, a lost node and the move of a service that it needs cost nothing. */
    private Service judge(OrMap map, Service service, ServiceInstance instance, Work work) {
        WorkOutcome outcome = requireNonNull(work.status().outcome());
        if (outcome.completion() == Completion.LaunchFailure) {
            return charge(
                    service, instance, true, new Cause(instance.title() + " could not be launched", outcome.reason()));
        }
        if (outcome.completion() != Completion.ProgramExit || dependants.misled(work)) {
            return service;
        }
        boolean outOfMemory =
                map.processesOf(work.id()).stream().anyMatch(process -> process.state() == ProcessState.Killed);
        // That says nothing of whether the next will come up.
        boolean killedFromOutside = !outOfMemory && Objects.equals(outcome.exitCode(), ExitCodes.KILLED);
        String how = outOfMemory ? " went over its memory" : " exited with code " + outcome.exitCode();
        return charge(service, instance, instance.unproven() && !killedFromOutside, Cause.of(instance.title() + how));
    }

    /** For an instance that lives and is no good. {@code cause} follows its name. */
    Service giveUp(OrMap map, Service service, ServiceInstance instance, Cause cause) {
        Service without =
                instances.retire(map, service, instance, cause.after("it ").told(true));
        return charge(without, instance, instance.unproven(), cause.after(instance.title() + " "));
    }

    private Service charge(Service service, ServiceInstance instance, boolean initializing, Cause cause) {
        if (service.revisions().rolling()
                && initializing
                && instance.revision() == service.template().revision()) {
            return service.with(service.revisions().undo(cause));
        }
        // Its successor waits for that service, so this cannot go round and round.
        if (dependants
                .worstOf(service.template().needs())
                .filter(need -> !need.available())
                .isPresent()) {
            return service;
        }
        ScalingPolicy.Limits limits = service.policy().limits();
        Service charged = service.with(service.failures().plus(cause, initializing, clock.instant(), limits.window()));
        return charged.failures()
                .reached(limits)
                .map(limit -> charged.after(ServiceLifecycle.Event.FAIL, cause.after(limit + "; ")))
                .orElse(charged);
    }
}
