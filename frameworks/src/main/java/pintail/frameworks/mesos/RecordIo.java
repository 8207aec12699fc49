package pintail.frameworks.mesos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.SortedMap;
import pintail.protocol.Json;
import pintail.protocol.node.Inventory;
import pintail.protocol.units.PortRanges;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes an event as Mesos does: its length, a line feed, and its JSON. */
final class RecordIo {
    private static final String LOOPBACK = "127.0.0.1";

    /** Mesos' own. Clients expect an agent to have a URL, though nothing answers there. */
    private static final int AGENT_PORT = 5051;

    private RecordIo() {}

    static byte[] record(MesosEvent event) {
        // In ASCII, since some clients count characters and not bytes.
        String json =
                Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(json(event));
        return (json.length() + "\n" + json).getBytes(UTF_8);
    }

    private static ObjectNode json(MesosEvent event) {
        ObjectNode json = Json.MAPPER.createObjectNode();
        if (event instanceof MesosEvent.Subscribed subscribed) {
            id(body(json, "SUBSCRIBED"), "framework_id", subscribed.framework().value())
                    .put("heartbeat_interval_seconds", EventStream.HEARTBEAT.toSeconds());
        } else if (event instanceof MesosEvent.Offered offered) {
            ArrayNode offers = body(json, "OFFERS").putArray("offers");
            offered.offers().forEach(offer -> offer(offers.addObject(), offer, offered));
        } else if (event instanceof MesosEvent.Rescind rescind) {
            id(body(json, "RESCIND"), "offer_id", rescind.offer().value());
        } else if (event instanceof MesosEvent.Update update) {
            status(body(json, "UPDATE").putObject("status"), update.status());
        } else if (event instanceof MesosEvent.Failure failure) {
            id(body(json, "FAILURE"), "agent_id", failure.node().value());
        } else if (event instanceof MesosEvent.FinalError error) {
            body(json, "ERROR").put("message", error.message());
        } else {
            json.put("type", "HEARTBEAT");
        }
        return json;
    }

    private static ObjectNode body(ObjectNode event, String type) {
        return event.put("type", type).putObject(type.toLowerCase(Locale.ROOT));
    }

    private static ObjectNode id(ObjectNode parent, String key, String value) {
        parent.putObject(key).put("value", value);
        return parent;
    }

    private static void offer(ObjectNode json, Offer offer, MesosEvent.Offered event) {
        String node = offer.node().name().value();
        SortedMap<String, String> attributes = offer.node().attributes();
        id(json, "id", offer.id().value());
        id(json, "framework_id", event.framework().value());
        id(json, "agent_id", node).put("hostname", node);
        json.putObject("url")
                .put("scheme", "http")
                .putObject("address")
                .put("hostname", node)
                .put("ip", attributes.getOrDefault(Inventory.ADDRESS, LOOPBACK))
                .put("port", AGENT_PORT);
        ArrayNode resources = json.putArray("resources");
        Scalars.write(offer.resources())
                .forEach((name, amount) ->
                        resource(resources, name, "SCALAR", event).putPOJO("value", amount));
        if (!offer.ports().equals(PortRanges.NONE)) {
            resource(resources, Scalars.PORTS, "RANGES", event)
                    .putPOJO("range", offer.ports().ranges());
        }
        ArrayNode texts = json.putArray("attributes");
        attributes.forEach(
                (name, value) -> id(texts.addObject().put("name", name).put("type", "TEXT"), "text", value));
        json.putObject("allocation_info").put("role", event.role());
    }

    /** Returns the object for its amount. */
    private static ObjectNode resource(ArrayNode resources, String name, String type, MesosEvent.Offered event) {
        ObjectNode resource = resources.addObject().put("name", name).put("role", "*");
        resource.putObject("allocation_info").put("role", event.role());
        return body(resource, type);
    }

    private static void status(ObjectNode json, TaskStatus status) {
        TaskStatus.Detail detail = status.detail();
        id(json, "task_id", status.task().value())
                .put("state", detail.state().name())
                .put("source", detail.source().name())
                .put("timestamp", BigDecimal.valueOf(status.at().toEpochMilli(), 3));
        if (status.node() != null) {
            id(json, "agent_id", status.node().value());
            id(json, "executor_id", status.task().value());
        }
        if (detail.reason() != null) {
            json.put("reason", detail.reason().name());
        }
        if (!detail.message().isEmpty()) {
            json.put("message", detail.message());
        }
        if (status.uuid() != null) {
            json.put("uuid", status.uuid());
        }
    }
}
