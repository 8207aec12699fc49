package pintail.cli.services;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import pintail.cli.shell.Table;
import pintail.cli.work.WorkText;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;
import pintail.protocol.service.StartMode;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;

/** Formats services for the terminal. */
final class ServiceText {
    private ServiceText() {}

    static String name(ServiceView service) {
        return "service " + service.name();
    }

    /** One line on how it stands, and why. The reason of one that is disabled begins with that word. */
    static String summary(ServiceView service) {
        return Texts.oneLine(name(service) + " is " + service.state()
                + (service.replicas().addresses().isEmpty()
                        ? ""
                        : " at " + commas(service.replicas().addresses()))
                + (service.control().reason().isEmpty()
                        ? ""
                        : (service.control().enabled() ? ": " : ", and ")
                                + service.control().reason())
                + (service.rollout().roll().isEmpty()
                        ? ""
                        : "; its last change " + (service.rollout().roll().startsWith("rolling") ? "is " : "")
                                + service.rollout().roll()));
    }

    static Table table(List<ServiceView> services) {
        Table table = new Table().row("NAME", "USER", "STATE", "MODE", "AVAILABLE", "USED BY", "DESCRIPTION");
        for (ServiceView service : services) {
            ServiceView.Registration registration = service.registration();
            table.row(
                    service.name(),
                    service.user(),
                    state(service),
                    service.control().mode(),
                    available(service) + "/" + service.replicas().wanted(),
                    service.use().usedBy().isEmpty()
                            ? null
                            : WorkText.label(
                                    "",
                                    service.use().usedBy().stream()
                                            .map(WorkId::toString)
                                            .toList()),
                    WorkText.label(
                            registration.description(),
                            registration.command().isEmpty()
                                    ? List.of("ping-only:", registration.check())
                                    : registration.command()));
        }
        return table;
    }

    static String details(ServiceView service) {
        return facts(service) + (service.replicas().instances().isEmpty() ? "" : "\n" + instances(service));
    }

    private static Table facts(ServiceView service) {
        ServiceView.Registration registration = service.registration();
        Table facts = new Table()
                .row("Service", service.name() + " (id " + service.id() + ") of " + service.user())
                .row("State", state(service));
        rowUnlessEmpty(facts, "Reason", service.control().reason());
        rowUnlessEmpty(facts, "Change", service.rollout().roll());
        rowUnlessEmpty(facts, "Addresses", commas(service.replicas().addresses()));
        facts.row(
                        "Instances",
                        available(service) + " available of "
                                + service.replicas().wanted() + " wanted; registered with "
                                + registration.scale().instances()
                                + bounds(registration))
                .row(
                        "Mode",
                        service.control().mode()
                                + (service.control().mode() == StartMode.ON_DEMAND
                                        ? ", lingers for "
                                                + Durations.format(Duration.ofMillis(
                                                        registration.scale().lingerMillis()))
                                        : ""));
        rowUnlessEmpty(facts, "Used by", commas(service.use().usedBy()));
        if (service.use().lastUse() != null && service.use().usedBy().isEmpty()) {
            facts.row("Last use", service.use().lastUse().truncatedTo(ChronoUnit.SECONDS));
        }
        rowUnlessEmpty(facts, "Needs", commas(registration.needs()));
        rowUnlessEmpty(facts, "Description", registration.description());
        facts.row(
                        "Command",
                        registration.command().isEmpty()
                                ? "none: it is ping-only"
                                : String.join(" ", registration.command()))
                .row("Check", registration.check().isEmpty() ? "none" : registration.check())
                .row("Share", WorkText.share(registration.share()))
                .row("Class", registration.schedulingClass() + " in " + registration.pool());
        rowUnlessEmpty(facts, "Administrators", commas(registration.administrators()));
        return facts.row("Logs", registration.logDirectory());
    }

    private static Table instances(ServiceView service) {
        Table table = new Table().row("INSTANCE", "WORK", "NODE", "PID", "STATE", "ADDRESS", "REVISION", "NOTE");
        for (ServiceView.Instance instance : service.replicas().instances()) {
            table.row(
                    instance.number(),
                    instance.work(),
                    instance.node(),
                    instance.pid(),
                    instance.state(),
                    instance.address(),
                    instance.revision(),
                    instance.note());
        }
        return table;
    }

    private static String state(ServiceView service) {
        return service.state() + (service.control().enabled() ? "" : " (disabled)");
    }

    private static long available(ServiceView service) {
        return service.replicas().instances().stream()
                .filter(instance -> instance.state() == ServiceState.Available)
                .count();
    }

    private static String bounds(ServiceView.Registration registration) {
        return registration.scale().minInstances() == registration.scale().maxInstances()
                ? ""
                : ", and its check may ask for " + registration.scale().minInstances() + " to "
                        + registration.scale().maxInstances();
    }

    private static void rowUnlessEmpty(Table facts, String label, String text) {
        if (!text.isEmpty()) {
            facts.row(label, text);
        }
    }

    private static String commas(List<?> values) {
        return values.stream().map(Object::toString).collect(joining(","));
    }
}
