package pintail.servicesmanager.publication;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.map.MapIndex;
import pintail.orchestrator.map.SchedulingSpec;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.api.ResourcesView;
import pintail.protocol.api.ServiceView;
import pintail.protocol.api.Wait;
import pintail.protocol.service.Check;
import pintail.protocol.service.ServiceState;
import pintail.protocol.service.StartMode;
import pintail.protocol.units.Counts;
import pintail.protocol.work.WorkState;
import pintail.servicesmanager.dependants.ServiceAvailability;
import pintail.servicesmanager.registry.InstanceLifecycle;
import pintail.servicesmanager.registry.InstanceTemplate;
import pintail.servicesmanager.registry.ScalingPolicy;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;
import pintail.servicesmanager.registry.ServiceReason;

/** A service as the REST API shows it: with no environment, and with what its processes said only for its managers. */
final class ServiceViews {
    private final ServiceSnapshot snapshot;
    private final Service service;
    private final MapIndex map;
    private final boolean manager;

    ServiceViews(ServiceSnapshot snapshot, MapIndex map, Caller reader) {
        this(
                snapshot,
                map,
                reader.manages(
                        snapshot.service().owner(), snapshot.service().policy().administrators()));
    }

    ServiceViews(ServiceSnapshot snapshot, MapIndex map, boolean manager) {
        this.snapshot = snapshot;
        this.service = snapshot.service();
        this.map = map;
        this.manager = manager;
    }

    ServiceView view() {
        List<ServiceView.Instance> instances =
                service.instances().stream().map(this::instance).toList();
        ServiceState state = instances.stream()
                .map(ServiceView.Instance::state)
                .min(Comparator.naturalOrder())
                .orElseGet(this::stateWithoutInstances);
        return new ServiceView(
                service.id(),
                service.name(),
                state,
                service.owner(),
                new ServiceView.Control(service.mode(), service.enabled(), reason(state, instances)),
                new ServiceView.Replicas(
                        service.instances().stream()
                                .filter(instance -> instance.state() == InstanceLifecycle.State.PASSING)
                                .map(ServiceInstance::address)
                                .filter(Objects::nonNull)
                                .toList(),
                        service.wanted(),
                        instances,
                        service.lastEnded()),
                new ServiceView.Use(snapshot.users(), service.overrides().lastUse()),
                new ServiceView.Rollout(service.template().revision(), roll(instances)),
                registration());
    }

    private ServiceState stateWithoutInstances() {
        if (service.wanted() == 0 || !service.enabled()) {
            return ServiceState.Stopped;
        }
        return snapshot.availability().outlook() == ServiceAvailability.Outlook.COMING
                        && !service.overrides().held()
                ? ServiceState.Starting
                : ServiceState.Pending;
    }

    private String reason(ServiceState state, List<ServiceView.Instance> instances) {
        if (!service.enabled()) {
            return "disabled: " + service.overrides().whyDisabled().text(manager);
        }
        if (service.wanted() == 0) {
            return service.mode() == StartMode.MANUAL ? "it has not been started" : "it starts when work needs it";
        }
        ServiceReason last = service.failures().last();
        if (state == ServiceState.Starting && instances.isEmpty() && last != null) {
            return "it will start again after a back-off, since " + last.text(manager);
        }
        return state == ServiceState.Available ? "" : firstWaitReason(instances).orElseGet(this::ownObstacle);
    }

    /** Dependants are told which service it is, which its own view need not say. */
    private String ownObstacle() {
        return snapshot.availability().obstacle().replaceFirst("^" + Pattern.quote(service.title()), "it");
    }

    private static Optional<String> firstWaitReason(List<ServiceView.Instance> instances) {
        return instances.stream()
                .filter(instance -> instance.state() != ServiceState.Available
                        && !instance.note().isEmpty())
                .map(instance -> "instance " + instance.number() + ": " + instance.note())
                .findFirst();
    }

    private String roll(List<ServiceView.Instance> instances) {
        ServiceReason undone = service.revisions().undone();
        if (undone != null) {
            return "failed, and revision " + service.template().revision() + " stays: " + undone.text(manager);
        }
        if (!service.revisions().rolling() || service.wanted() == 0) {
            return "";
        }
        long done = service.serving().stream()
                .filter(instance -> instance.revision() == service.template().revision())
                .count();
        return "rolling: " + done + " of " + Counts.of(service.wanted(), "instance") + " replaced"
                + firstWaitReason(instances).map(why -> "; " + why).orElse("");
    }

    private ServiceView.Instance instance(ServiceInstance instance) {
        Work work = map.find(instance.work()).orElse(null);
        NodeName node = map.processesOf(instance.work()).stream()
                .filter(WorkProcess::live)
                .map(WorkProcess::node)
                .findFirst()
                .orElse(null);
        String note = manager ? snapshot.notes().getOrDefault(instance.work(), "") : "";
        if (work != null && node == null && work.active()) {
            note = work.conditionWait().map(Wait::reason).orElse(work.status().waiting());
        }
        ServiceState state = switch (instance.state()) {
            case NEW ->
                work != null && work.state() == WorkState.WaitingForServices
                        ? ServiceState.Pending
                        : ServiceState.Starting;
            case INITIALIZING ->
                service.template().instance().pingOnly() ? ServiceState.Waiting : ServiceState.Initializing;
            case PASSING -> ServiceState.Available;
            case FAILING -> ServiceState.Waiting;
            case LEAVING -> ServiceState.Stopping;
        };
        return new ServiceView.Instance(
                instance.number(),
                node,
                instance.pid(),
                state,
                instance.work(),
                instance.address(),
                instance.revision(),
                note);
    }

    private ServiceView.Registration registration() {
        InstanceTemplate template = service.template();
        SchedulingSpec scheduling = template.spec().scheduling();
        ScalingPolicy policy = service.policy();
        Check.Probe probe = template.instance().check().probe();
        String check = probe instanceof Check.Url url
                ? url.text()
                : probe instanceof Check.Command command
                        ? command.text()
                        : probe instanceof Check.Pinger pinger ? "pinger " + pinger.className() : "";
        return new ServiceView.Registration(
                policy.description(),
                template.spec().task().command(),
                manager || check.isEmpty() ? check : "(hidden)",
                scheduling.position().schedulingClass(),
                scheduling.position().pool().value(),
                ResourcesView.of(scheduling.needs().each()),
                new ServiceView.Scale(
                        policy.size().instances(),
                        policy.size().least(),
                        policy.size().most(),
                        policy.linger().toMillis()),
                policy.administrators(),
                template.needs(),
                template.logFolder(service.id()));
    }
}
