package pintail.frameworks.flex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * A ResourceManager's REST API. It runs as a user, so its answers are bounded in time and size, and lead nowhere else.
 */
final class ResourceManagerClient {
    private static final String CLUSTER = "/ws/v1/cluster";
    private static final int MAX_ANSWER_BYTES = 16 * 1024 * 1024;
    private static final String TOO_LARGE = "its answer is over " + Sizes.format(MAX_ANSWER_BYTES);

    private final HttpClient http;
    private final HostPort web;
    private final UserName user;
    private final Duration timeout;
    private @Nullable ResourceManagerEndpoints endpoints;

    ResourceManagerClient(HttpClient http, HostPort web, UserName user, Duration timeout) {
        this.http = http;
        this.web = web;
        this.user = user;
        this.timeout = timeout;
    }

    static HttpClient http() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
    }

    YarnReport poll() throws IOException, InterruptedException {
        try {
            ResourceManagerEndpoints known = endpoints == null ? findEndpoints() : endpoints;
            endpoints = known;
            // In this order a container that is placed meanwhile is missed once, and not counted twice.
            JsonNode nodes = get(CLUSTER + "/nodes?states=RUNNING,UNHEALTHY").at("/nodes/node");
            JsonNode applications =
                    get(CLUSTER + "/apps?states=ACCEPTED,RUNNING").at("/apps/app");
            return YarnReportReader.read(known, nodes, applications);
        } catch (JacksonException | Refusal malformed) {
            throw new IOException("its answer is not a ResourceManager's", malformed);
        }
    }

    void resize(Resize order) throws IOException, InterruptedException {
        // Left out, the timeout would be 0, which kills at once.
        String body = Json.write(Map.of(
                "resource",
                Map.of(
                        "memory",
                        order.size().megabytes(),
                        "vCores",
                        order.size().vcores()),
                "overCommitTimeout",
                order.timeout() == null ? -1 : Math.min(order.timeout().toMillis(), Integer.MAX_VALUE)));
        send(request(CLUSTER + "/nodes/" + URLEncoder.encode(order.node().toString(), UTF_8) + "/resource?user.name="
                        + URLEncoder.encode(user.value(), UTF_8))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    /** Until it is active it has no ports, and would take a resize and do nothing. */
    private ResourceManagerEndpoints findEndpoints() throws IOException, InterruptedException {
        if (!get(CLUSTER + "/info").at("/clusterInfo/haState").asString("").equals("ACTIVE")) {
            throw new IOException("it is not active yet");
        }
        return new ResourceManagerEndpoints(
                web,
                bound(ResourceManagerEndpoints.CLIENTS),
                bound(ResourceManagerEndpoints.SCHEDULER),
                bound(ResourceManagerEndpoints.TRACKER),
                bound(ResourceManagerEndpoints.ADMIN));
    }

    /** Hadoop writes the port that it got back into its configuration. */
    private HostPort bound(String property) throws IOException, InterruptedException {
        return new HostPort(
                web.host(),
                HostPort.parse(get("/conf?name=" + property)
                                .at("/property/value")
                                .asString(""))
                        .port());
    }

    private JsonNode get(String target) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(send(request(target)));
    }

    private HttpRequest.Builder request(String target) throws IOException {
        try {
            return HttpRequest.newBuilder(URI.create("http://" + web + target)).header("Accept", "application/json");
        } catch (IllegalArgumentException malformed) {
            throw new IOException(web + " cannot be part of a URL", malformed);
        }
    }

    private byte[] send(HttpRequest.Builder request) throws IOException, InterruptedException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> overflow = new CompletableFuture<>();
        CompletableFuture<HttpResponse<Void>> exchange = http.sendAsync(
                request.build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk -> chunk.ifPresent(bytes -> {
                    if (body.size() + bytes.length > MAX_ANSWER_BYTES) {
                        overflow.completeExceptionally(new IOException(TOO_LARGE));
                    } else {
                        body.writeBytes(bytes);
                    }
                })));
        try {
            int status = overflow.applyToEither(exchange, HttpResponse::statusCode)
                    .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (status != 200) {
                throw new IOException("it answers with status " + status);
            }
            return body.toByteArray();
        } catch (ExecutionException failure) {
            throw new IOException(overflow.isDone() ? TOO_LARGE : "it cannot be reached", failure);
        } catch (TimeoutException silence) {
            throw new IOException("it does not answer within " + Durations.format(timeout), silence);
        } finally {
            exchange.cancel(true);
        }
    }
}
