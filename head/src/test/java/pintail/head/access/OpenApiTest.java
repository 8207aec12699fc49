package pintail.head.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.orchestrator.nodes.NodeController;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.units.Sizes;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds {@code /v3/api-docs} against Spring's routes, and against what a real head takes and answers. */
class OpenApiTest {
    private static final String PREFIX = "/api/v1";
    private static final NodeName NODE = new NodeName("described");

    private final SchemaRegistry validators = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private final SortedMap<String, JsonNode> operations = new TreeMap<>();
    private RunningHead head;
    private JsonNode document;
    private String work = "";
    private String application = "";

    @RegisterExtension
    final BeforeEachCallback sharing = context -> head = RunningHead.shared(context);

    @BeforeEach
    void readDocument() {
        document = head.root().ask("GET /v3/api-docs", "", JsonNode.class);
        document.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) ->
                        operations.put(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
        // So that a field which the description lacks is noticed. Clients are to skip those that they do not know.
        document.at("/components/schemas")
                .valueStream()
                .filter(schema -> schema.has("properties"))
                .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
    }

    @Test
    void itsOperationsAreSpringsRoutesEachWithItsSummary() {
        Set<String> routes = new TreeSet<>();
        head.spring
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .forEach((mapping, handler) -> {
                    for (String path : mapping.getPatternValues()) {
                        if (path.startsWith("/api/")) {
                            String route = mapping.getMethodsCondition()
                                            .getMethods()
                                            .iterator()
                                            .next() + " " + path;
                            routes.add(route);
                            assertThat(operations).containsKey(route);
                            assertThat(operations.get(route).path("summary").asString(""))
                                    .as("the @Operation of %s", route)
                                    .isNotEmpty();
                            if (List.of(handler.getMethod().getParameterTypes()).contains(InputStream.class)) {
                                assertThat(operations.get(route).has("requestBody"))
                                        .as("%s says what it takes", route)
                                        .isTrue();
                            }
                        }
                    }
                });

        assertThat(operations.keySet()).isEqualTo(routes);
        assertThat(operations.values().stream().map(operation -> operation.get("operationId")))
                .doesNotHaveDuplicates();
        assertThat(document.findValuesAsString("$ref"))
                .allSatisfy(
                        target -> assertThat(document.at(target.substring(1)).isObject())
                                .as(target)
                                .isTrue());
        assertThat(document.at("/components/securitySchemes/token/scheme").asString())
                .isEqualTo("bearer");
    }

    @Test
    void variantsAreMergedAndTheCallerIsHidden() {
        assertThat(parametersOf("GET /work/{id}")).containsExactly("id!", "wait");
        assertThat(parametersOf("POST /work/{id}")).containsExactly("id!", "X-HTTP-Method-Override!");
        assertThat(parametersOf("POST /work")).containsExactly("Idempotency-Key");
    }

    @Test
    void aRecordThatIsAlsoAnsweredRequiresOnlyWhatTheHeadDemandsOfARequest() {
        String start = "{'trusted_network': true, 'config': {'hadoop': '/h', 'nodemanager': {'jvmMaxMemoryMB': 512}}}";
        validate(
                "PUT /flex",
                operations.get("PUT " + PREFIX + "/flex").at("/requestBody/content/application~1json/schema"),
                Json.MAPPER.readTree(start.replace('\'', '"')));
        assertThat(document.at("/components/schemas/FlexConfig/required"))
                .hasSameSizeAs(document.at("/components/schemas/FlexConfig/properties"));
    }

    /** With a ! after each that is required. */
    private List<String> parametersOf(String route) {
        return operations
                .get(route.replace(" ", " " + PREFIX))
                .get("parameters")
                .valueStream()
                .filter(parameter -> parameter.has("name"))
                .map(parameter -> parameter.get("name").asString()
                        + (parameter.path("required").asBoolean(false) ? "!" : ""))
                .toList();
    }

    @Test
    void realRequestsAndAnswersFitIt() throws IOException {
        call("POST /pools", 201, "{'path': 'root.described', 'tags': {'a': 'b'}, 'validity': '1d'}");
        call(
                "POST /pools/import",
                200,
                "{'dry_run': true, 'text': 'partitions: [{name: default, queues: [{name: root, queues: [{name: a}]}]}]'}");
        call(
                "POST /work",
                200,
                "{'range': '1-2', 'command': ['true'], 'dry_run': true, 'env': {'A': 'b'}, 'processes': 2}");
        work = call("POST /work", 201, "{'range': '1-2', 'command': ['true'], 'cron': '@yearly'}")
                .get("id")
                .asString();
        call("GET /work/{id}/results", 200, "");
        call("DELETE /work/{id}", 200, "");
        call(
                "POST /services",
                201,
                "{'name': 'described', 'command': ['true'], 'administrators': ['man'], 'autostart': true}");
        MapWriter writer = head.spring.getBean(MapWriter.class);
        // Too small for the driver of another test's job.
        Inventory inventory = new Inventory(
                Resources.of(128 * Sizes.MIB, 1000), List.of(), new TreeMap<>(), Enforcement.POLLING, null, "", "");
        writer.run(map -> map.put(NodeLifecycle.joined(NODE, inventory)));
        work = call("POST /work", 201, "{'kind': 'reservation', 'memory': '16M'}")
                .get("id")
                .asString();
        await().until(() -> !call("GET /work/{id}", 200, "").get("processes").isEmpty());
        call("PATCH /work/{id}", 200, "{'priority': 1}");
        application = call("POST /applications", 201, "").get("id").asString();
        call(
                "PUT /applications/{application}",
                200,
                "{'resources': {'memory': '16M', 'cpus': '0'}, 'launch': {'shell': 'x', 'files': [{'uri': '/x'}]}}");
        await().until(() -> !call("GET /applications/{application}", 200, "")
                .get("attempts")
                .isEmpty());
        call("POST /nodes/{name}/credential", 200, "");
        call("PUT /nodes/{name}/trust", 200, "{'trusted': true}");
        call("PATCH /nodes/{name}", 200, "{'attributes': {'rack': '1'}}");
        call("PUT /nodes/{name}/drain", 200, "{'deadline': '1h'}");
        call("POST /join-tokens", 200, "{'uses': 2}");
        call("POST /tokens", 201, "{'name': 'described'}");
        call("PUT /submissions/block", 200, "{'reason': 'a test'}");
        call("DELETE /submissions/block", 200, "");

        // A new GET is checked with no line here. The checkup would wait for the node's agent.
        for (String route : operations.keySet()) {
            if (route.startsWith("GET ") && !route.endsWith("/checkup/nodes")) {
                check(route, "", "");
            }
        }
        assertThat(check("GET " + PREFIX + "/pools", "?limit=1", "").headers().firstValue("Link"))
                .isPresent();

        call("DELETE /work/{id}", 200, "");
        call("DELETE /services/{name}", 200, "");
        call("DELETE /tokens/{name}", 200, "");
        call("DELETE /pools/{path}", 204, "");
        call("GET /pools/{path}", 404, "");
        call("DELETE /applications/{application}", 200, "");
        head.spring.getBean(NodeController.class).abandon(NODE, "the test is over");
        writer.run(map -> map.forget(NODE));
    }

    private JsonNode call(String route, int status, String body) throws IOException {
        String whole = route.replace(" ", " " + PREFIX);
        String json = body.replace('\'', '"');
        String schema = operations
                .get(whole)
                .at("/requestBody/content/application~1json/schema/$ref")
                .asString("#");
        for (JsonNode key : document.at(schema.substring(1)).path("required")) {
            JsonNode lacking = ((ObjectNode) Json.MAPPER.readTree(json)).without(key.asString());
            assertThat(send(whole, "", lacking.toString(), HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .as("%s without %s", route, key)
                    .isEqualTo(400);
        }
        Answer answer = check(whole, "", json);
        assertThat(answer.status).as("%s: %s", route, answer.body).isEqualTo(status);
        return answer.body;
    }

    private record Answer(int status, java.net.http.HttpHeaders headers, JsonNode body) {}

    private Answer check(String route, String query, String body) throws IOException {
        JsonNode operation = operations.get(route);
        if (!body.isEmpty()) {
            validate(route, operation.at("/requestBody/content/application~1json/schema"), Json.MAPPER.readTree(body));
        }
        HttpResponse<InputStream> response = send(route, query, body, HttpResponse.BodyHandlers.ofInputStream());
        try (InputStream stream = response.body()) {
            JsonNode described = response.statusCode() < 300
                    ? operation.at("/responses/" + response.statusCode())
                    : document.at(
                            operation.at("/responses/default/$ref").asString().substring(1));
            assertThat(described.isObject())
                    .as("status %d of %s", response.statusCode(), route)
                    .isTrue();
            Stream.of("Link", "Location")
                    .filter(header -> response.headers().firstValue(header).isPresent())
                    .forEach(header -> assertThat(described.path("headers").has(header))
                            .as("%s of %s", header, route)
                            .isTrue());
            Optional<String> type =
                    response.headers().firstValue("Content-Type").map(value -> value.split(";", 2)[0]);
            assertThat(described.path("content").propertyNames())
                    .as(route)
                    .containsExactlyElementsOf(type.stream().toList());
            JsonNode json = Json.MAPPER.nullNode();
            if (type.orElse("").endsWith("json")) {
                json = Json.MAPPER.readTree(stream);
                validate(route, described.get("content").get(type.get()).get("schema"), json);
            }
            return new Answer(response.statusCode(), response.headers(), json);
        }
    }

    private <T> HttpResponse<T> send(String route, String query, String body, HttpResponse.BodyHandler<T> handler) {
        String line = route.replace("{id}", work)
                .replace("{application}", application)
                .replace("{path}", "root.described")
                .replaceAll("\\{\\w+}", "described");
        return RunningHead.exchange(head.user(RunningHead.ADMINISTRATOR).request(line + query, body), handler);
    }

    private void validate(String route, JsonNode schema, JsonNode value) {
        ObjectNode whole = ((ObjectNode) schema.deepCopy()).set("components", document.get("components"));
        assertThat(validators.getSchema(whole).validate(value))
                .as("%s: %s", route, value)
                .isEmpty();
    }
}
