package pintail.frameworks.mesos;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Json;
import pintail.protocol.PoolPath;
import pintail.protocol.UserName;
import pintail.protocol.options.OptionGroup;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.classes.SchedulingClass;
import tools.jackson.databind.node.ObjectNode;

/**
 * A SUBSCRIBE call.
 *
 * @param id null for a new framework
 * @param options of the work that a new framework becomes
 */
record Subscription(@Nullable FrameworkId id, FrameworkInfo frameworkInfo, boolean suppressed, Options options) {
    private static final String LABEL_PREFIX = "ducc.";
    private static final List<WorkOption> LABELS = List.copyOf(OptionGroup.MESOS_LABEL.options());
    private static final int MAX_ENTRIES = 100;
    private static final Duration MAX_FAILOVER = Duration.ofDays(3650);

    /** {@code parameters} are the URL's, and stand for labels. */
    static Subscription read(JsonCursor call, Map<String, String> parameters, UserName user, Classes classes) {
        JsonCursor info = call.get("subscribe").get("framework_info");
        String name = info.get("name").name();
        TaskReader.requireSameUser(info.get("user"), user);
        Optional<String> id = info.get("id").optionalId();
        if (call.get("framework_id")
                .optionalId()
                .filter(outer -> !id.equals(Optional.of(outer)))
                .isPresent()) {
            throw Refusal.invalid("framework_id differs from subscribe.framework_info.id");
        }
        String role = role(info);
        FrameworkInfo frameworkInfo = new FrameworkInfo(
                name,
                role,
                info.get("failover_timeout")
                        .optional()
                        .map(Subscription::timeout)
                        .orElse(Duration.ZERO),
                info.get("webui_url")
                        .optionalName()
                        .filter(url -> url.matches("https?://\\S+"))
                        .orElse(""),
                info.get("capabilities").list(MAX_ENTRIES).stream()
                        .anyMatch(capability ->
                                capability.get("type").optionalName().equals(Optional.of("GPU_RESOURCES"))));
        return new Subscription(
                id.map(FrameworkId::new).orElse(null),
                frameworkInfo,
                call.get("subscribe").get("suppressed_roles").list(MAX_ENTRIES).stream()
                        .anyMatch(suppressed -> suppressed.name().equals(role)),
                options(role, labels(info, parameters), classes).with(WorkOption.DESCRIPTION, name));
    }

    private static Duration timeout(JsonCursor seconds) {
        if (seconds.number() < 0) {
            throw seconds.wrong("cannot be negative");
        }
        return Duration.ofMillis((long) Math.min(seconds.number() * 1000, (double) MAX_FAILOVER.toMillis()));
    }

    private static String role(JsonCursor info) {
        List<JsonCursor> roles = info.get("roles").list(MAX_ENTRIES);
        if (roles.size() > 1) {
            throw info.get("roles").wrong("has several roles, which is not supported: subscribe once for each");
        }
        return (roles.isEmpty() ? info.get("role") : roles.get(0))
                .optionalName()
                .orElse("*");
    }

    private static Map<WorkOption, String> labels(JsonCursor info, Map<String, String> parameters) {
        Map<WorkOption, String> labels = new EnumMap<>(WorkOption.class);
        parameters.forEach((key, value) -> choose(labels, option(key, ""), value));
        for (JsonCursor label : info.get("labels").get("labels").list(MAX_ENTRIES)) {
            String key = label.get("key").name();
            if (key.startsWith(LABEL_PREFIX)) {
                choose(labels, option(key, LABEL_PREFIX), label.get("value").text());
            }
        }
        return labels;
    }

    private static WorkOption option(String key, String prefix) {
        return LABELS.stream()
                .filter(option -> key.equals(prefix + option.key()))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("'" + Texts.oneLine(key) + "' is none of "
                        + LABELS.stream().map(option -> prefix + option.key()).collect(joining(", "))));
    }

    private static void choose(Map<WorkOption, String> chosen, WorkOption option, String value) {
        String earlier = chosen.put(option, value);
        if (earlier != null && !earlier.equals(value)) {
            throw Refusal.invalid(
                    Texts.oneLine("the " + option.key() + " is given as both " + earlier + " and " + value));
        }
    }

    private static Options options(String role, Map<WorkOption, String> chosen, Classes classes) {
        if (classes.find(role).isPresent()) {
            choose(chosen, WorkOption.CLASS, role);
        } else if (PoolPath.ROOT.contains(role)) {
            choose(chosen, WorkOption.POOL, role);
        } else if (!role.equals("*")) {
            throw Refusal.invalid("the role '" + role + "' is not *, a pool such as " + PoolPath.DEFAULT
                    + ", or a class: " + String.join(", ", classes.classes().keySet()));
        }
        classes.find(chosen.getOrDefault(WorkOption.CLASS, ""))
                .filter(found -> found.kind() == SchedulingClass.Kind.RESERVE)
                .ifPresent(found -> {
                    throw Refusal.invalid(
                            "class " + found.name() + " reserves whole nodes, which a framework cannot do");
                });
        ObjectNode json = Json.MAPPER.createObjectNode();
        chosen.forEach((option, value) -> json.put(option.key(), value));
        return Options.of(json);
    }
}
