package pintail.frameworks.flex;

import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.time.Duration;
import pintail.protocol.units.Durations;
import java.util.concurrent.ExecutionException;
import java.util.HashMap;
import pintail.protocol.service.HostPort;
import java.io.IOException;
import tools.jackson.core.JacksonException;
import pintail.protocol.Json;
import tools.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Refusal;
import pintail.protocol.units.Sizes;
import pintail.protocol.Texts;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import static java.nio.charset.StandardCharsets.UTF_8;
import pintail.protocol.UserName;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A ResourceManager's REST API. It runs as a user, so its answers are bounded in time and size, and lead nowhere else. */
final class ResourceManagerClient {
    private static final String CLUSTER = "/ws/v1/cluster";
    private static final int LARGEST_ANSWER = 16 * 1024 * 1024;
    private static final int MOST_SIZES = 1000;
    private static final int LONGEST_FAULT = 200;

    private final HttpClient http;
    private final HostPort web;
    private final UserName user;
    private final Duration timeout;
    private @Nullable Endpoints endpoints;

    ResourceManagerClient(HttpClient http, HostPort web, UserName user, Duration timeout) {
        this.http = http;
        this.web = web;
        this.user = user;
        this.timeout = timeout;
    }

    static HttpClient http() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).followRedirects(HttpClient.Redirect.NEVER).proxy(HttpClient.Builder.NO_PROXY).build();
    }

    Sighting look() throws IOException, InterruptedException {
        try {
            Endpoints known = endpoints == null ? findEndpoints() : endpoints;
            endpoints = known;
            // In this order a container that is placed meanwhile is missed once, and not counted twice.
            JsonNode nodes = get(CLUSTER + "/nodes?states=RUNNING,UNHEALTHY").at("/nodes/node");
            JsonNode applications = get(CLUSTER + "/apps?states=ACCEPTED,RUNNING").at("/apps/app");
            return new Sighting(known, nodesIn(nodes, applications), demandOf(applications));
        } catch (JacksonException | Refusal malformed) {
            throw new IOException("its answer is not a ResourceManager's", malformed);
        }
    }

    void resize(Resize order) throws IOException, InterruptedException {
        // Left out, the timeout would be 0, which kills at once.
        String body = Json.write(Map.of(
                "resource", Map.of("memory", order.size().megabytes(), "vCores", order.size().vcores()),
                "overCommitTimeout", order.patience() == null ? -1 : Math.min(order.patience().toMillis(), Integer.MAX_VALUE)));
        send(request(CLUSTER + "/nodes/" + URLEncoder.encode(order.node().toString(), UTF_8) + "/resource?user.name=" + URLEncoder.encode(user.value(), UTF_8))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    /** Until it is active it has no ports, and would take a resize and do nothing. */
    private Endpoints findEndpoints() throws IOException, InterruptedException {
        if (!get(CLUSTER + "/info").at("/clusterInfo/haState").asString("").equals("ACTIVE")) {
            throw new IOException("it is not active yet");
        }
        return new Endpoints(web, bound(Endpoints.CLIENTS), bound(Endpoints.SCHEDULER), bound(Endpoints.TRACKER), bound(Endpoints.ADMIN));
    }

    /** Hadoop writes the port that it got back into its configuration. */
    private HostPort bound(String property) throws IOException, InterruptedException {
        return new HostPort(web.host(), HostPort.parse(get("/conf?name=" + property).at("/property/value").asString("")).port());
    }

    private static Map<Integer, Sighting.Node> nodesIn(JsonNode nodes, JsonNode applications) {
        Map<String, Integer> masters = new HashMap<>();
        applications.forEach(application -> masters.merge(application.path("amHostHttpAddress").asString(""), 1, Integer::sum));
        Map<Integer, Sighting.Node> byPort = new HashMap<>();
        for (JsonNode node : nodes) {
            HostPort id = HostPort.parse(node.path("id").asString(""));
            boolean healthy = node.path("state").asString("").equals("RUNNING");
            String report = Texts.oneLine(Texts.start(node.path("healthReport").asString(""), LONGEST_FAULT));
            byPort.put(id.port(), new Sighting.Node(
                    id,
                    sizeOf(node.path("totalResource")),
                    new Size(amount(node.path("usedMemoryMB")), amount(node.path("usedVirtualCores"))),
                    node.path("numContainers").asInt(0),
                    masters.getOrDefault(node.path("nodeHTTPAddress").asString(""), 0),
                    healthy ? "" : report.isEmpty() ? "it gives no reason" : report));
        }
        return byPort;
    }

    /** Rows for hosts and racks repeat those for {@code *}. One that forbids any other host could be given room in vain. */
    private static Map<Size, Long> demandOf(JsonNode applications) {
        Map<Size, Long> demand = new LinkedHashMap<>();
        applications.valueStream()
                .sorted(Comparator.comparingLong(application -> application.path("startedTime").asLong(0)))
                .flatMap(application -> application.path("resourceRequests").valueStream())
                .filter(request -> request.path("resourceName").asString("").equals("*") && request.path("relaxLocality").asBoolean(true))
                .forEach(request -> {
                    Size size = sizeOf(request.path("capability"));
                    long count = amount(request.path("numContainers"));
                    if (count > 0 && size.megabytes() > 0 && (demand.size() < MOST_SIZES || demand.containsKey(size))) {
                        demand.merge(size, count, Long::sum);
                    }
                });
        return demand;
    }

    private static Size sizeOf(JsonNode resource) {
        return new Size(amount(resource.path("memory")), amount(resource.path("vCores")));
    }

    private static long amount(JsonNode number) {
        return Math.max(0, Math.min(number.asLong(0), Integer.MAX_VALUE));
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
                    if (body.size() + bytes.length > LARGEST_ANSWER) {
                        overflow.completeExceptionally(new IOException("its answer is over " + Sizes.format(LARGEST_ANSWER)));
                    } else {
                        body.writeBytes(bytes);
                    }
                })));
        try {
            int status = overflow.applyToEither(exchange, HttpResponse::statusCode).get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (status != 200) {
                throw new IOException("it answers with status " + status);
            }
            return body.toByteArray();
        } catch (ExecutionException failure) {
            throw new IOException(overflow.isDone() ? "its answer is over " + Sizes.format(LARGEST_ANSWER) : "it cannot be reached", failure);
        } catch (TimeoutException silence) {
            throw new IOException("it does not answer within " + Durations.format(timeout), silence);
        } finally {
            exchange.cancel(true);
        }
    }
}
