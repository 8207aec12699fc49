package pintail.frameworks.mesos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import tools.jackson.databind.JsonNode;

/** A framework, which sends JSON and reads its events as they are on the wire. */
final class Client {
    private final MesosCluster cluster;
    private final List<JsonNode> unread = new ArrayList<>();
    final EventStream stream;
    private Consumer<JsonNode> habit;
    private int launched;
    String id = "";

    Client(MesosCluster cluster, String info) {
        this.cluster = cluster;
        this.stream = cluster.master.subscribe(
                MesosCluster.OWNER,
                MesosCluster.json("{'type': 'SUBSCRIBE', 'subscribe': {'framework_info': {'user': 'ada', 'name': 'test'"
                        + (info.isEmpty() ? "" : ", " + info) + "}}}"),
                Map.of());
        cluster.plan();
        take("SUBSCRIBED").forEach(event -> id = event.at("/framework_id/value").asString());
    }

    Client again(String info) {
        return cluster.subscribe("'id': {'value': '" + id + "'}" + (info.isEmpty() ? "" : ", " + info));
    }

    WorkId work() {
        return new WorkId(Long.parseLong(id.substring(0, id.indexOf('-'))));
    }

    void call(String type, String members) {
        cluster.master.call(
                MesosCluster.OWNER,
                MesosCluster.json("{'type': '%s', 'framework_id': {'value': '%s'}, '%s': {%s}}"
                        .formatted(type, id, type.toLowerCase(Locale.ROOT), members)),
                stream.id());
        cluster.plan();
    }

    /** The payloads of the events of one type that have not been taken yet. */
    List<JsonNode> take(String type) {
        try {
            for (var next = stream.next(Duration.ZERO); next.isPresent(); next = stream.next(Duration.ZERO)) {
                String[] record = new String(RecordIo.record(next.get()), UTF_8).split("\n", -1);
                assertThat(record).hasSize(2);
                assertThat(record[1].getBytes(UTF_8)).hasSize(Integer.parseInt(record[0]));
                unread.add(Json.MAPPER.readTree(record[1]));
            }
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
        Predicate<JsonNode> wanted = event -> event.get("type").asString().equals(type);
        List<JsonNode> taken = unread.stream()
                .filter(wanted)
                .map(event -> event.get(type.toLowerCase(Locale.ROOT)))
                .toList();
        unread.removeIf(wanted);
        return taken;
    }

    List<JsonNode> offers() {
        return take("OFFERS").stream()
                .flatMap(event -> event.get("offers").valueStream())
                .toList();
    }

    List<JsonNode> statuses() {
        return take("UPDATE").stream().map(update -> update.get("status")).toList();
    }

    /** Such as {@code a TASK_LOST REASON_RECONCILIATION}. Those that want it are acknowledged. */
    List<String> updates() {
        List<String> all = new ArrayList<>();
        for (List<JsonNode> statuses = statuses(); !statuses.isEmpty(); statuses = statuses()) {
            for (JsonNode status : statuses) {
                all.add((status.at("/task_id/value").asString() + " "
                                + status.get("state").asString() + " "
                                + status.path("reason").asString(""))
                        .strip());
                if (status.has("uuid")) {
                    acknowledge(status);
                }
            }
        }
        return all;
    }

    void acknowledge(JsonNode status) {
        call(
                "ACKNOWLEDGE",
                "'agent_id': %s, 'task_id': %s, 'uuid': %s"
                        .formatted(status.get("agent_id"), status.get("task_id"), status.get("uuid")));
    }

    void decline(JsonNode offer, double seconds) {
        call("DECLINE", "'offer_ids': [%s], 'filters': {'refuse_seconds': %s}".formatted(offer.get("id"), seconds));
    }

    void accept(List<JsonNode> offers, String... tasks) {
        call(
                "ACCEPT",
                "'offer_ids': %s, 'operations': [{'type': 'LAUNCH', 'launch': {'task_infos': [%s]}}]"
                        .formatted(offers.stream().map(offer -> offer.get("id")).toList(), String.join(",", tasks)));
    }

    /** One task of a CPU and 1G, in the first of its offers. */
    WorkProcess launch(String task) {
        JsonNode offer = offers().get(0);
        accept(List.of(offer), task(task, offer, 1, 1024, ""));
        List<WorkProcess> tasks = cluster.running(work());
        return tasks.get(tasks.size() - 1);
    }

    static String task(String id, JsonNode offer, double cpus, double memory, String moreResources) {
        return ("{'name': 'n', 'task_id': {'value': '%s'}, 'agent_id': %s, 'command': {'value': 'true'}, 'resources': ["
                        + "{'name': 'cpus', 'scalar': {'value': %s}}, {'name': 'mem', 'scalar': {'value': %s}}%s]}")
                .formatted(
                        id, offer.get("agent_id"), cpus, memory, moreResources.isEmpty() ? "" : ", " + moreResources);
    }

    static JsonNode resource(JsonNode offer, String name) {
        return offer.get("resources")
                .valueStream()
                .filter(resource -> resource.get("name").asString().equals(name))
                .findFirst()
                .orElse(Json.MAPPER.missingNode());
    }

    static double scalar(JsonNode offer, String name) {
        return resource(offer, name).at("/scalar/value").asDouble(0);
    }

    Client declinesAll(double seconds) {
        habit = offer -> decline(offer, seconds);
        return this;
    }

    /** It fills every offer with tasks of this many CPUs and GB. */
    Client launchesAll(int size) {
        habit = offer -> accept(
                List.of(offer),
                Stream.generate(() -> task("t" + ++launched, offer, size, size * 1024, ""))
                        .limit((long) Math.min(scalar(offer, "cpus"), scalar(offer, "mem") / 1024) / size)
                        .toArray(String[]::new));
        return this;
    }

    /** Returns whether there was an offer to answer. */
    boolean followHabit() {
        List<JsonNode> offers = habit == null ? List.of() : offers();
        offers.forEach(offer -> habit.accept(offer));
        return !offers.isEmpty();
    }
}
