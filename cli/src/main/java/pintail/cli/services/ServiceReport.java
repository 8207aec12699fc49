package pintail.cli.services;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.work.WaitCommand;
import pintail.client.Deadline;
import pintail.client.ServiceApi;
import pintail.protocol.Json;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;

/**
 * Prints the outcome of a change to a service, and with {@code --wait} waits for it to take effect. Its methods return
 * the exit code.
 */
final class ServiceReport {
    static final Option<Boolean> WAIT = Option.flag("--wait", "Return when it has taken effect; exit 1 if it did not");
    static final List<Option<?>> OPTIONS = List.of(WAIT, WaitCommand.TIMEOUT, Option.JSON);
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Arguments arguments;
    private final Terminal terminal;
    private final ServiceApi services;

    /** To be made before anything is changed, since it checks the options. */
    ServiceReport(Arguments arguments, Invoker caller) {
        WaitCommand.refuseTimeoutWithout(WAIT, arguments);
        this.arguments = arguments;
        this.terminal = caller.terminal();
        this.services = ServiceApi.of(caller);
    }

    ServiceApi services() {
        return services;
    }

    int print(ServiceView service) {
        terminal.println(arguments.has(Option.JSON) ? Json.write(service) : ServiceText.summary(service));
        return Exit.OK;
    }

    int printWhenAvailable(ServiceView changed) {
        if (!arguments.has(WAIT)) {
            return print(changed);
        }
        ServiceView service = await(changed, ServiceReport::settled);
        if (!settled(service)) {
            return fail(service, Exit.TIMED_OUT);
        }
        // The view still tells of a roll that failed before this command.
        boolean undone = rolling(changed) && service.rollout().roll().startsWith("failed");
        return undone || cannotStart(service) ? fail(service, Exit.FAILED) : print(service);
    }

    int printWhenStopped(ServiceView changed) {
        if (!arguments.has(WAIT)) {
            return print(changed);
        }
        ServiceView service = await(changed, ServiceReport::shrunk);
        return shrunk(service) ? print(service) : fail(service, Exit.TIMED_OUT);
    }

    private static boolean rolling(ServiceView service) {
        return service.rollout().roll().startsWith("rolling");
    }

    /** One that is Pending has no instance only if a service that it needs is unknown or off. */
    private static boolean cannotStart(ServiceView service) {
        return !service.control().enabled()
                || (service.state() == ServiceState.Pending
                        && service.replicas().instances().isEmpty());
    }

    private static boolean settled(ServiceView service) {
        return cannotStart(service)
                || (service.state() == ServiceState.Available && !rolling(service))
                || (service.state() == ServiceState.Stopped
                        && service.replicas().wanted() == 0);
    }

    private static boolean shrunk(ServiceView service) {
        return service.replicas().instances().size() <= service.replicas().wanted()
                && service.replicas().instances().stream()
                        .noneMatch(instance -> instance.state() == ServiceState.Stopping);
    }

    /** Returns the service once it meets the goal, or as it stands at the timeout. */
    private ServiceView await(ServiceView start, Predicate<ServiceView> goal) {
        Deadline deadline = WaitCommand.deadline(arguments);
        services.api().waitThroughRestarts(deadline);
        Deadline quiet = Deadline.after(POLL_TIMEOUT);
        ServiceView service = start;
        String lastPrinted = "";
        while (!goal.test(service) && !deadline.passed()) {
            String line = ServiceText.summary(service);
            if (quiet.passed() && !line.equals(lastPrinted)) {
                terminal.note(line);
                lastPrinted = line;
            }
            // The head answers at once about a service that is disabled.
            Deadline.pause(deadline.cap(PAUSE));
            service = services.await(service.id(), deadline.cap(POLL_TIMEOUT));
        }
        return service;
    }

    private int fail(ServiceView service, int exitCode) {
        if (arguments.has(Option.JSON)) {
            terminal.printJson(service);
        }
        terminal.warn((exitCode == Exit.TIMED_OUT ? "the timeout passed, and " : "") + ServiceText.summary(service));
        return exitCode;
    }
}
