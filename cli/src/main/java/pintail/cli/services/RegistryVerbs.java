package pintail.cli.services;

import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.ServiceFlags;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.cli.syntax.Verb;
import pintail.client.Failure;
import pintail.client.ServiceApi;
import pintail.protocol.Json;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceName;
import tools.jackson.databind.node.ObjectNode;

/** The verbs that make, change and remove a registration. */
final class RegistryVerbs {
    private RegistryVerbs() {}

    static Verb register() {
        return new Verb(
                "register",
                "Register a service; unless it autostarts, the first work that needs it starts it",
                withOptions(List.of(), """
                ducc service register web --check-url 'http://{host}:{port}/' -- python3 -m http.server {port}
                ducc service register model --autostart --instances 2 --gpus 1 --check-tcp --wait -- ./serve
                ducc service register db --address db.example.org:5432 --check-tcp

                An instance finds its port in DUCC_PORT, and as {port} in its arguments and its check. Work that is
                submitted with --needs web finds the addresses in DUCC_SERVICE_WEB.
                """),
                RegistryVerbs::runRegister);
    }

    static Verb modify() {
        return new Verb(
                "modify",
                "Change the options that are named, replacing instances one at a time if need be",
                withOptions(List.of(ServiceFlags.UNSET), """
                ducc service modify web --instances 3
                ducc service modify web --wait -- ./serve --model v2
                ducc service modify web --unset check,needs

                CMD may be left out. The service keeps the folder and the variables that it was registered with.
                """),
                RegistryVerbs::runModify);
    }

    static Verb unregister() {
        return new Verb(
                "unregister",
                "Stop a service and forget it",
                ServiceCommand.plain("unregister"),
                RegistryVerbs::runUnregister);
    }

    private static Syntax withOptions(List<Option<?>> more, String examples) {
        return new Syntax(Syntax.Operands.NAME_AND_PROGRAM, ServiceReport.OPTIONS, examples)
                .with(more)
                .with(ServiceFlags.options());
    }

    private static List<String> command(Arguments arguments) {
        return arguments.operands().subList(1, arguments.operands().size());
    }

    private static int runRegister(Arguments arguments, Invoker caller) {
        ServiceReport report = new ServiceReport(arguments, caller);
        ObjectNode options =
                ServiceFlags.registration(new ServiceName(arguments.id()), command(arguments), arguments, caller);
        if (arguments.has(ServiceReport.WAIT) && !ServiceFlags.autostarts(options)) {
            throw Failure.usage(
                    "--wait needs --autostart: without it, `ducc service start` or work that needs the service starts it");
        }
        ServiceView service = report.services().register(options);
        if (service.registration().check().isEmpty()) {
            caller.terminal()
                    .warn(ServiceText.name(service)
                            + " has no check, so it counts as available a second after it starts, and a hang goes unseen:"
                            + " give --check-url, --check-command or --check-tcp");
        }
        return report.printWhenAvailable(service);
    }

    private static int runModify(Arguments arguments, Invoker caller) {
        ServiceReport report = new ServiceReport(arguments, caller);
        ObjectNode changes = ServiceFlags.changes(command(arguments), arguments, caller);
        return report.printWhenAvailable(report.services().modify(arguments.id(), changes));
    }

    private static int runUnregister(Arguments arguments, Invoker caller) {
        ServiceView last = ServiceApi.of(caller).unregister(arguments.id());
        caller.terminal()
                .println(arguments.has(Option.JSON) ? Json.write(last) : ServiceText.name(last) + " is unregistered");
        return Exit.OK;
    }
}
