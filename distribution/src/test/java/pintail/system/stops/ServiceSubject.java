package pintail.system.stops;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.system.support.Api;
import pintail.system.support.Service;

/** A service with one instance for each of the {@link Programs}. Their successors only sleep. */
final class ServiceSubject implements Subject {
    private final Programs programs;
    private final Service service;
    private final List<WorkId> first;

    ServiceSubject(Api api, Programs programs) {
        this.programs = programs;
        service = new Service(
                api, programs.shell(), programs.shell().folder().getFileName().toString());
        service.ducc(
                        "register",
                        "--memory 64M --machines n1 --autostart --instances 3 --check-interval 200ms --max-init-failures 9 --shell",
                        "if mkdir instance-$DUCC_SERVICE_INSTANCE; then exec sh program plain 0; fi; exec sleep 300")
                .succeeded();
        first = workOf(service.awaitInstances(3));
    }

    @Override
    public void awaitBusy() {
        programs.awaitBusy();
    }

    private static List<WorkId> workOf(List<ServiceView.Instance> instances) {
        return instances.stream().map(ServiceView.Instance::work).toList();
    }

    @Override
    public List<WorkId> work() {
        return first;
    }

    @Override
    public void assertStoppedGracefully() {
        programs.assertStoppedGracefully();
    }

    @Override
    public void assertOutcome(boolean workWasEnded) {
        assertThat(first).map(service.api()::awaitCompleted).hasSize(3);
        service.awaitView(
                view -> view.replicas().instances().stream().noneMatch(instance -> first.contains(instance.work())));
        assertThat(workOf(service.awaitInstances(3))).doesNotContainAnyElementsOf(first);
        service.ducc("unregister", "").succeeded();
    }
}
