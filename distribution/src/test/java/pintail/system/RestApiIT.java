package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.system.support.Api;
import pintail.system.support.OnSharedCluster;
import tools.jackson.databind.JsonNode;

/** The HTTP side of the interface. */
class RestApiIT extends OnSharedCluster {
    private String reservation(String more) {
        return "{\"kind\": \"reservation\", \"command\": [\"true\"], \"memory\": \"64M\", \"working_directory\": "
                + Json.write(me.folder().toString()) + ", \"log_dir\": \"rest-logs\"" + more + "}";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/api/v1/work",
                "/api/v1/nodes",
                "/api/v1/ormap",
                "/api/v1/events",
                "/api/v1/queues",
                "/no-such-route"
            })
    void everyRouteButTheHealthCheckWantsAToken(String route) {
        Api stranger = new Api(api.url(), api.token() + "x");
        HttpResponse<String> response = stranger.send("GET", route, "");
        assertThat(response.statusCode()).isEqualTo(401);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(stranger.send("GET", "/actuator/health", "").statusCode()).isEqualTo(200);
    }

    @Test
    void aRepeatedRequestMakesOneWorkWhoseEndCanBeAwaited() {
        HttpRequest.Builder request =
                api.request("POST", "/api/v1/work", reservation("")).header("Idempotency-Key", "once");
        HttpResponse<String> first = api.send(request, HttpResponse.BodyHandlers.ofString());
        HttpResponse<String> again = api.send(request, HttpResponse.BodyHandlers.ofString());

        assertThat(first.statusCode()).isEqualTo(201);
        WorkId id = Json.read(first.body(), WorkView.class).id();
        assertThat(Json.read(again.body(), WorkView.class).id()).isEqualTo(id);
        assertThat(api.send(
                                api.request("POST", "/api/v1/work", reservation(", \"cpus\": 2"))
                                        .header("Idempotency-Key", "once"),
                                HttpResponse.BodyHandlers.ofString())
                        .statusCode())
                .isEqualTo(409);
        JsonNode work = api.get("/api/v1/work/" + id + "?wait=60s", JsonNode.class);
        assertThat(work.propertyNames())
                .contains(
                        "id",
                        "kind",
                        "user",
                        "state",
                        "completion",
                        "succeeded",
                        "reason",
                        "class",
                        "pool",
                        "priority",
                        "description",
                        "log_directory",
                        "submitter_pid",
                        "submitted",
                        "completed",
                        "items",
                        "processes");
        assertThat(work.get("processes").get(0).propertyNames())
                .contains("id", "role", "node", "pid", "state", "exit_code", "reason");
        assertThat(work.get("succeeded").asBoolean()).isTrue();
    }

    @Test
    void eventsAndTheOrMapShowWorkButNeverItsEnvironment() {
        try (Stream<String> events = api.send(
                        api.request("GET", "/api/v1/events", ""), HttpResponse.BodyHandlers.ofLines())
                .body()) {
            api.send(
                    "POST",
                    "/api/v1/work",
                    reservation(", \"description\": \"watched\", \"env\": {\"PASSWORD\": \"hunter2\"}"));
            assertThat(events.filter(line -> line.contains("watched") && line.contains("ProgramExit"))
                            .findFirst()
                            .orElseThrow())
                    .startsWith("data:")
                    .doesNotContain("hunter2");
        }
        assertThat(api.send("GET", "/api/v1/ormap", "").body())
                .contains("watched")
                .doesNotContain("hunter2");
    }

    @Test
    void listsArePaged() {
        api.send("POST", "/api/v1/work", reservation(""));
        api.send("POST", "/api/v1/work", reservation(""));
        HttpResponse<String> page = api.send("GET", "/api/v1/work?limit=1", "");
        String next = page.headers().firstValue("Link").orElseThrow().replaceAll("<http://[^/]+(.*)>.*", "$1");
        assertThat(api.get(next, WorkView[].class)[0].id().value())
                .isEqualTo(Json.read(page.body(), WorkView[].class)[0].id().value() - 1);
    }

    @Test
    void runningWorkCanBeChanged() {
        WorkId job = me.submit("submit --range 1-9 --processes 1 -- sleep 1000");
        api.awaitRunning(job, 1);
        assertThat(api.send("PATCH", "/api/v1/work/" + job, "{\"processes\": 2}")
                        .statusCode())
                .isEqualTo(200);
        api.awaitRunning(job, 2);
        me.ducc("modify last --description renamed").succeeded();
        assertThat(api.work(job).spec().description()).isEqualTo("renamed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST | /api/v1/work             | {"kind": "job",  | 400 | malformed JSON at line 1
            POST | /api/v1/work             | [1]              | 400 | must be a JSON object
            POST | /api/v1/work             | {"colour": 1}    | 400 | unknown option
            POST | /api/v1/join-tokens      | {"nod": "n9"}    | 400 | unknown key 'nod'
            PUT  | /api/v1/nodes/n1/drain   | {"dedline": "1s"}| 400 | unknown key 'dedline'
            GET  | /api/v1/work/999999      | ''               | 404 | no work with id 999999
            GET  | /api/v1/work/twelve      | ''               | 400 | is not an id
            GET  | /api/v1/work?limit=many  | ''               | 400 | limit cannot be
            PUT  | /api/v1/work             | ''               | 405 | PUT
            GET  | /api/v1/nothing          | ''               | 404 | no route
            """)
    void aBadRequestGetsAProblemDocument(String method, String path, String body, int status, String cause) {
        HttpResponse<String> response = api.send(method, path, body);
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(Json.MAPPER.readTree(response.body()).get("detail").asString())
                .contains(cause);
    }

    @Test
    void aWorkingFolderThatTheNodeLacksFailsTheWorkAndIsNamed() {
        api.send(
                "POST",
                "/api/v1/work",
                "{\"range\": \"1-3\", \"command\": [\"true\"], \"working_directory\": \"/no/such/folder\", \"log_dir\": "
                        + Json.write(me.folder().toString()) + "}");
        WorkView job = api.get("/api/v1/work/last?wait=60s", WorkView.class);
        assertThat(job.status().completion()).isEqualTo(Completion.LaunchFailure);
        assertThat(job.status().reason()).contains("/no/such/folder");
    }
}
