package pintail.frameworks.flex;

import java.util.List;
import java.util.Optional;
import pintail.orchestrator.access.Caller;
import pintail.protocol.api.ServiceView;
import pintail.protocol.flex.FlexView;
import pintail.protocol.service.HostPort;
import pintail.protocol.service.ServiceState;

/** The elastic YARN as the REST API shows it, with what its programs said only for those who manage it. */
record FlexViews(Lookout lookout) {
    FlexView of(Outlook outlook, Caller reader) {
        return new FlexView(
                outlook.yarn().user(),
                outlook.yarn().work(),
                outlook.yarn().config().discreet(),
                resourceManager(outlook, reader),
                outlook.tasks().stream()
                        .map(
                                reader.manages(outlook.yarn().user(), List.of())
                                        ? Outlook.Item::inFull
                                        : Outlook.Item::view)
                        .toList(),
                outlook.schedules(),
                outlook.sighting() == null ? 0 : outlook.sighting().waitingContainers());
    }

    private FlexView.ResourceManager resourceManager(Outlook outlook, Caller reader) {
        String remedy = ": use `ducc flex stop`, then `ducc flex start`";
        ServiceView service = lookout.serviceOf(outlook.yarn(), reader).orElse(null);
        if (service == null) {
            return new FlexView.ResourceManager(
                    HadoopLaunches.SERVICE,
                    ServiceState.Stopped,
                    null,
                    null,
                    null,
                    "its service has been unregistered" + remedy);
        }
        Optional<ServiceView.Instance> instance = Lookout.instanceOf(outlook.yarn(), service);
        HostPort web = instance.map(ServiceView.Instance::address).orElse(null);
        Optional<Endpoints> endpoints = Optional.ofNullable(outlook.sighting())
                .map(Sighting::endpoints)
                .filter(known -> known.web().equals(web));
        String note = instance.isEmpty() && service.revision() != outlook.yarn().revision()
                ? "its service has been modified, so the head does not use it" + remedy
                : instance.isEmpty() || endpoints.isPresent() ? service.reason() : lookout.trouble();
        return new FlexView.ResourceManager(
                service.name(),
                service.state(),
                instance.map(ServiceView.Instance::node).orElse(null),
                web,
                endpoints.map(Endpoints::clients).orElse(null),
                note);
    }
}
