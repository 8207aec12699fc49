package pintail.ducc;

import static java.util.stream.Collectors.joining;

import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.StartMode;
import pintail.protocol.text.Texts;

/** A service as {@code ducc_services --query} shows it. */
final class ServiceQuery {
    private ServiceQuery() {}

    static String text(ServiceView service) {
        ServiceView.Registration registration = service.registration();
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put(
                "Service Class",
                "%s as ID %s Owner[%s] instances[%d] linger[%d]"
                        .formatted(
                                service.name().value().startsWith("UIMA-AS:") ? "UimaAs" : "Custom",
                                service.id(),
                                service.user(),
                                registration.scale().instances(),
                                registration.scale().lingerMillis()));
        facts.put(
                "Implementors",
                listed(
                        service.replicas().instances().stream()
                                .map(instance -> instance.work() + "." + instance.number()),
                        "(N/A)"));
        facts.put("References", listed(service.use().usedBy().stream(), "None"));
        facts.put("Dependencies", listed(registration.needs().stream(), "none"));
        facts.put("Service State", service.state());
        facts.put(
                "Ping Active",
                !registration.check().isEmpty()
                        && service.replicas().instances().stream().anyMatch(instance -> instance.node() != null));
        facts.put("Start Mode", startMode(service));
        facts.put(
                "Last Use",
                service.use().lastUse() == null
                        ? "N/A"
                        : service.use().lastUse().truncatedTo(ChronoUnit.SECONDS));
        if (service.control().enabled() && !service.control().reason().isEmpty()) {
            facts.put("Errors", service.control().reason());
        }
        facts.put(
                "Service Statistics",
                listed(
                        service.replicas().instances().stream()
                                .map(ServiceView.Instance::note)
                                .filter(note -> !note.isEmpty())
                                .limit(1),
                        "None"));
        StringBuilder text = new StringBuilder("Service: " + service.name() + "\n");
        facts.forEach(
                (label, value) -> text.append("   %-18s: %s\n".formatted(label, Texts.oneLine(value.toString()))));
        return text + "\n";
    }

    static String startMode(ServiceView service) {
        return (service.control().mode() == StartMode.ON_DEMAND
                        ? "reference"
                        : service.control().mode())
                + (service.control().enabled()
                        ? ", Enabled"
                        : ", Disabled; reason: " + service.control().reason().replaceFirst("^disabled: ", ""));
    }

    private static String listed(Stream<?> values, String none) {
        String text = values.map(Object::toString).collect(joining(" "));
        return text.isEmpty() ? none : text;
    }
}
