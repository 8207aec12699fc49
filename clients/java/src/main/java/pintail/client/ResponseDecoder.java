package pintail.client;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Secret;
import pintail.protocol.Trust;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.FrameworkView;
import pintail.protocol.api.ProcessView;
import pintail.protocol.api.ResourcesView;
import pintail.protocol.api.Wait;
import pintail.protocol.api.WorkView;
import pintail.protocol.files.InputChunk;
import pintail.protocol.files.LogPage;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.Role;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;
import tools.jackson.databind.JsonNode;

/**
 * Reads the answers that submitting and following work get, as {@link Json#MAPPER} would. The mapper's reflection on
 * these types would be a third of the time of {@code ducc run}.
 */
final class ResponseDecoder {
    private ResponseDecoder() {}

    static WorkView work(JsonNode json) {
        return new WorkView(
                new WorkId(json.required("id").longValue()),
                named(WorkKind.values(), json.required("kind")),
                json.path("uima").asBoolean(false),
                new UserName(text(json.required("user"))),
                state(json.required("state")),
                list(json.path("states"), ResponseDecoder::state),
                list(
                        json.path("steps"),
                        step -> new WorkView.Step(state(step.required("state")), instant(step.required("at")))),
                named(Completion.values(), json.required("completion")),
                json.path("succeeded").asBoolean(false),
                json.path("reason").asString(""),
                optional(json, "exit_code", JsonNode::intValue),
                json.path("class").asString(""),
                json.path("pool").asString(""),
                json.path("priority").asInt(0),
                json.path("description").asString(""),
                list(json.path("command"), ResponseDecoder::text),
                json.path("log_directory").asString(""),
                UUID.fromString(text(json.required("uuid"))),
                resources(json.path("share")),
                optional(json, "submitter_pid", JsonNode::longValue),
                instant(json.required("submitted")),
                optional(json, "started", ResponseDecoder::instant),
                optional(json, "completed", ResponseDecoder::instant),
                items(json.path("items")),
                list(json.path("processes"), ResponseDecoder::process),
                optional(json, "schedule", rare -> Json.MAPPER.treeToValue(rare, WorkView.Schedule.class)),
                optional(json, "framework", rare -> Json.MAPPER.treeToValue(rare, FrameworkView.class)));
    }

    static WorkApi.Submission submission(JsonNode json) {
        return new WorkApi.Submission(
                work(json), optional(json, "why", rare -> Json.MAPPER.treeToValue(rare, Wait.class)));
    }

    static LogPage logs(JsonNode json) {
        return new LogPage(
                list(
                        json.required("chunks"),
                        chunk -> new LogPage.Chunk(
                                text(chunk.required("file")),
                                text(chunk.required("base64")),
                                chunk.path("start").asLong(0),
                                chunk.path("end").asLong(0))),
                json.path("more").asBoolean(false));
    }

    static InputChunk.Taken taken(JsonNode json) {
        return new InputChunk.Taken(
                json.path("offset").asLong(0), json.path("closed").asBoolean(false));
    }

    /** Of an {@link Admission}. */
    static Credentials credentials(JsonNode json) {
        return new Credentials(
                text(json.required("url")),
                new Secret(text(json.required("token"))),
                new Trust(json.path("trust").asString("")));
    }

    private static ProcessView process(JsonNode json) {
        return new ProcessView(
                json.path("id").asInt(0),
                named(Role.values(), json.required("role")),
                new NodeName(text(json.required("node"))),
                optional(json, "pid", JsonNode::longValue),
                named(ProcessState.values(), json.required("state")),
                optional(json, "exit_code", JsonNode::intValue),
                json.path("reason").asString(""),
                json.path("memory_bytes").asLong(0),
                json.path("peak_memory_bytes").asLong(0),
                json.path("cpu_millis").asLong(0),
                resources(json.path("share")),
                instant(json.required("granted")),
                optional(json, "ended", ResponseDecoder::instant),
                optional(json, "label", JsonNode::stringValue));
    }

    private static ResourcesView resources(JsonNode json) {
        return new ResourcesView(
                json.path("memory_bytes").asLong(0),
                json.path("cpus").decimalValue(BigDecimal.ZERO),
                json.path("gpus").asLong(0));
    }

    private static ItemCounts items(JsonNode json) {
        return new ItemCounts(
                optional(json, "total", JsonNode::longValue),
                json.path("done").asLong(0),
                json.path("failed").asLong(0),
                json.path("retried").asLong(0),
                json.path("preempted").asLong(0));
    }

    private static WorkState state(JsonNode name) {
        return named(WorkState.values(), name);
    }

    private static String text(JsonNode value) {
        if (!value.isString()) {
            throw new IllegalArgumentException("a value of type " + value.getNodeType() + " stands where text must");
        }
        return value.stringValue();
    }

    private static Instant instant(JsonNode value) {
        return Instant.parse(text(value));
    }

    private static <E extends Enum<E>> E named(E[] constants, JsonNode name) {
        for (E constant : constants) {
            if (constant.toString().equals(name.stringValue())) {
                return constant;
            }
        }
        throw new IllegalArgumentException("'" + name.stringValue() + "' is unknown to this version");
    }

    private static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
        return array.valueStream().map(reader).toList();
    }

    private static <T> @Nullable T optional(JsonNode json, String name, Function<JsonNode, T> reader) {
        return json.hasNonNull(name) ? reader.apply(json.get(name)) : null;
    }
}
