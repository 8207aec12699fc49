package pintail.system.support;

import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.function.Predicate;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;

/** A registered service, driven through the command and watched through the API. */
public record Service(Api api, Shell shell, String name) {
    /** Small, and checked often. */
    private static final String OPTIONS = "--memory 64M --cpus 0.1 --check-interval 200ms";

    /** {@code options} are split at blanks, and {@code exact} arguments follow them as they are. */
    public static Service register(Api api, Shell shell, String name, String options, String... exact) {
        shell.ducc("service register " + name + " " + OPTIONS + " " + options, exact)
                .succeeded();
        return new Service(api, shell, name);
    }

    /** The examples' HTTP server, with a vocabulary that takes no time to learn. */
    public static Service spell(Api api, Shell shell, String options) {
        shell.write("words", "an empty string is returned\n");
        return register(
                api,
                shell,
                "spell",
                options + " --check-url http://{host}:{port}/health -- python3",
                example(shell, "spell_server.py"),
                "words");
    }

    public static String example(Shell shell, String file) {
        return shell.installation().resolve("examples").resolve(file).toString();
    }

    public ServiceView view() {
        return api.get("/api/v1/services/" + name, ServiceView.class);
    }

    public Outcome ducc(String verb, String options, String... exact) {
        return shell.ducc(("service " + verb + " " + name + " " + options).strip(), exact);
    }

    public ServiceView awaitView(Predicate<ServiceView> condition) {
        return await().until(this::view, condition);
    }

    public ServiceView awaitState(ServiceState state) {
        return awaitView(service -> service.state() == state);
    }

    /** Waits until it has just so many instances, all available. */
    public List<ServiceView.Instance> awaitInstances(int count) {
        return awaitView(service -> allAvailable(service, count)).replicas().instances();
    }

    public ServiceView.Instance awaitInstance() {
        return awaitInstances(1).get(0);
    }

    /** Waits until its only instance is available, and is not {@code old}. */
    public ServiceView.Instance awaitSuccessor(ServiceView.Instance old) {
        return awaitView(service -> allAvailable(service, 1)
                        && !service.replicas().instances().get(0).work().equals(old.work()))
                .replicas()
                .instances()
                .get(0);
    }

    private static boolean allAvailable(ServiceView service, int count) {
        return service.replicas().instances().size() == count
                && service.replicas().instances().stream()
                        .allMatch(instance -> instance.state() == ServiceState.Available);
    }
}
