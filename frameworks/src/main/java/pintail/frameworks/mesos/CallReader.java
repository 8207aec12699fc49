package pintail.frameworks.mesos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import pintail.protocol.UserName;
import pintail.protocol.text.Refusal;

/** Reads every call but SUBSCRIBE. */
final class CallReader {
    private static final int MAX_OPERATIONS = 1000;
    private static final int MAX_OFFERS = 1000;
    private static final int MAX_ROLES = 100;
    private static final Duration MAX_REFUSAL = Duration.ofDays(365);

    private CallReader() {}

    static MesosCall read(JsonCursor call, FrameworkId framework, UserName user) {
        String type = call.get("type").name();
        JsonCursor body = call.get(type.toLowerCase(Locale.ROOT));
        return switch (type) {
            case "ACCEPT" -> answer(body, tasks(body.get("operations"), new TaskReader(framework, user)));
            case "DECLINE" -> answer(body, List.of());
            case "SUPPRESS" -> new MesosCall.Suppress(roles(body));
            case "REVIVE" -> new MesosCall.Revive(roles(body));
            case "KILL" -> new MesosCall.Kill(taskOf(body));
            case "ACKNOWLEDGE" ->
                new MesosCall.Acknowledge(taskOf(body), body.get("uuid").name());
            case "RECONCILE" ->
                new MesosCall.Reconcile(body.get("tasks").list(MesosTasks.MAX_TASKS).stream()
                        .map(CallReader::taskOf)
                        .toList());
            case "TEARDOWN" -> new MesosCall.Teardown();
            case "REQUEST" -> new MesosCall.Request();
            case "MESSAGE", "SHUTDOWN" ->
                throw Refusal.invalid(
                        type + " is not supported: it is for custom executors, and only command tasks run here");
            case "UPDATE_FRAMEWORK" ->
                throw Refusal.invalid(type + " is not supported: subscribe again with the framework's id");
            default ->
                throw Refusal.invalid("the call " + type + " is not supported: duccbook/mesos.md lists those that are");
        };
    }

    private static TaskId taskOf(JsonCursor body) {
        return new TaskId(body.get("task_id").id());
    }

    private static List<String> roles(JsonCursor body) {
        return body.get("roles").list(MAX_ROLES).stream().map(JsonCursor::name).toList();
    }

    private static MesosCall answer(JsonCursor body, List<TaskOrder> tasks) {
        if (!body.present()) {
            throw body.wrong("is missing");
        }
        // Mesos too takes the default for a negative time.
        Duration refusal = body.get("filters")
                .get("refuse_seconds")
                .optional()
                .map(JsonCursor::number)
                .filter(seconds -> seconds >= 0)
                .map(seconds -> Duration.ofMillis((long) Math.min(seconds * 1000, (double) MAX_REFUSAL.toMillis())))
                .orElse(OfferFilters.DEFAULT);
        return new MesosCall.Answer(
                body.get("offer_ids").list(MAX_OFFERS).stream()
                        .map(offer -> new OfferId(offer.id()))
                        .toList(),
                tasks,
                refusal);
    }

    private static List<TaskOrder> tasks(JsonCursor operations, TaskReader reader) {
        List<TaskOrder> tasks = new ArrayList<>();
        for (JsonCursor operation : operations.list(MAX_OPERATIONS)) {
            String type = operation.get("type").name();
            if (!type.equals("LAUNCH")) {
                throw Refusal.invalid("the operation " + type
                        + " is not supported, only LAUNCH: there are no task groups, reservations or volumes");
            }
            operation
                    .get("launch")
                    .get("task_infos")
                    .list(MesosTasks.MAX_TASKS)
                    .forEach(task -> tasks.add(reader.read(task)));
            if (tasks.size() > MesosTasks.MAX_TASKS) {
                throw operations.wrong("launch over " + MesosTasks.MAX_TASKS + " tasks");
            }
        }
        return tasks;
    }
}
