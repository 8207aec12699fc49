package pintail.head.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.head.access.RunningHead.Client;
import pintail.protocol.Json;
import pintail.webserver.http.Problem;
import pintail.webserver.http.RequestRates;

@Timeout(180)
class RequestLimitsTest {
    private static final int MAX_BYTES = 4 << 20;
    private static final String JSON = "application/json";
    private static final String INFO = "GET /api/v1/info";

    private RunningHead head;

    @RegisterExtension
    final BeforeEachCallback sharing = context -> head = RunningHead.shared(context);

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return RunningHead.exchange(request, HttpResponse.BodyHandlers.ofString());
    }

    private static HttpResponse<String> postChunked(Client client, String path, String type, String body) {
        return send(client.request("POST " + path, "")
                .header("Content-Type", type)
                .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body.getBytes(UTF_8)))));
    }

    private static void assertProblem(HttpResponse<String> answer, int status, String cause) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
        assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(Json.read(answer.body(), Problem.class).detail())
                .contains(cause)
                .hasSizeLessThan(4200);
    }

    /** Without HTTP, and on a clock that stands still. */
    private void spendBurstOf(String caller) {
        RequestRates rates = head.spring.getBean(RequestRates.class);
        assertThatThrownBy(() -> IntStream.rangeClosed(0, 10_000).forEach(request -> rates.admit(caller)))
                .hasMessageContaining("429");
    }

    @Test
    void aUserOverTheRateIsToldWhenToReturnAndHoldsUpNobodyElse() {
        Client hasty = head.user(RunningHead.OTHER);
        head.clock.hold();
        try {
            spendBurstOf("user " + RunningHead.OTHER);

            HttpResponse<String> refusal = hasty.send("POST /api/v1/work", RunningHead.JOB);
            assertProblem(refusal, 429, "user man is over the limit of 2000 requests a second");
            assertThat(refusal.headers().firstValue("Retry-After")).contains("1");
            assertThat(send(hasty.request("GET /jobs", "").header("Accept", "text/html"))
                            .body())
                    .contains("<html", "over the limit");
            assertThat(head.user(RunningHead.OWNER).status(INFO)).isEqualTo(200);
            assertThat(head.root().as(RunningHead.OTHER).status(INFO)).isEqualTo(200);

            head.clock.skip(Duration.ofSeconds(1));
            assertThat(hasty.status(INFO)).isEqualTo(200);
        } finally {
            head.clock.release();
        }
    }

    @Test
    void aMasterIsHeldToBothLimits() {
        try (PlacedMaster master = PlacedMaster.on(head)) {
            String application = "/api/v1/applications/" + master.application();
            assertProblem(
                    postChunked(master.client(), application + "/master/register", JSON, " ".repeat(MAX_BYTES + 1)),
                    413,
                    "over 4M");
            head.clock.hold();
            try {
                spendBurstOf("the master of " + master.application());
                HttpResponse<String> refusal = master.client().send("POST " + application + "/master/register", "");
                assertProblem(refusal, 429, "the master of");
                assertThat(refusal.headers().firstValue("Retry-After")).contains("1");
            } finally {
                head.clock.release();
            }
            assertThat(head.root().status("DELETE " + application)).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/api/v1/work, application/json",
        "/api/v1/work, application/x-www-form-urlencoded",
        "/api/v1/work, multipart/form-data; boundary=x",
        "/api/v1/log-levels, application/x-www-form-urlencoded",
        "/api/v1/scheduler, application/json",
        "/api/v1/sessions, application/json"
    })
    void aChunkedBodyIsCounted(String path, String type) {
        assertProblem(postChunked(head.root(), path, type, "x".repeat(MAX_BYTES + 1)), 413, "over 4M");
    }

    @Test
    void aBodyOfExactlyTheLimitIsTaken() {
        String job = RunningHead.JOB.replace("}", ", \"dry_run\": true}");
        String padded = job + " ".repeat(MAX_BYTES - job.length());

        assertThat(head.root().send("POST /api/v1/work", padded).statusCode()).isEqualTo(200);
        assertProblem(head.root().send("POST /api/v1/work", padded + " "), 413, "over 4M");
    }

    @Test
    void aDeclaredLengthIsRefusedBeforeTheBodyComes() throws IOException {
        URI url = URI.create(head.root().url());
        try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            socket.setSoTimeout(90_000);
            socket.getOutputStream()
                    .write("POST /api/v1/join HTTP/1.1\r\nHost: head\r\nContent-Length: 5000000\r\n\r\n"
                            .getBytes(UTF_8));
            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                    .startsWith("HTTP/1.1 413");
        }
    }

    @Test
    void anOversizedUrlOrHeaderGetsAProblemThatNamesTheLimit() {
        String filler = "x".repeat(9000);
        for (HttpRequest.Builder request : List.of(
                head.root().request(INFO + "?q=" + filler, ""),
                head.root().request(INFO, "").header("Filler", filler))) {
            assertProblem(send(request), 400, "limit of 8K");
        }
        assertProblem(head.root().send("GET /api/v1/work?" + "a=1&".repeat(1001), ""), 400, "limit of 1,000");
    }

    @Test
    void aProblemDoesNotEchoALargeRequest() {
        assertProblem(
                head.root().send("POST /api/v1/tokens", "{\"" + "k".repeat(40_000) + "\": 1}"), 400, "unknown key");
        assertProblem(head.root().send("POST /api/v1/work", "[".repeat(2000)), 400, "over a limit");
    }
}
