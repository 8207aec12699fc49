package pintail.system.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.WorkState;
import pintail.system.support.Api;

/** Keeps a few jobs and reservations going, as a client does that repeats each request until it is answered. */
final class Load {
    private static final List<Order.Kind> JOB_KINDS =
            List.of(Order.Kind.OUTPUT, Order.Kind.STREAM, Order.Kind.PER_ITEM, Order.Kind.BATCH);
    private static final int JOBS = 3;
    private static final int RESERVATIONS = 4;
    private static final int CANCEL_ONE_IN = 12;
    /** Shorter than a pause of the head, so that a repeat meets its original. */
    private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(3);

    private static final Duration MAX_OUTAGE = Duration.ofMinutes(5);

    final Map<Order, WorkId> acknowledged = new LinkedHashMap<>();
    final Set<WorkId> cancelled = new HashSet<>();
    final Stops stops;
    /** How each work was first seen to have ended. */
    final Map<WorkId, WorkView> ended = new HashMap<>();

    private final Api api;
    private final Path folder;
    private final Random random;
    private final List<Order> open = new ArrayList<>();
    private final Map<Order, Instant> cancelAt = new HashMap<>();
    private int repeats;
    private int jobsBegun;

    Load(Api api, Path folder, Random random) throws IOException {
        this.api = api;
        this.folder = folder;
        this.random = random;
        stops = new Stops(this::sendStop, random);
        Files.createDirectory(folder.resolve("ran"));
    }

    void runUntil(BooleanSupplier over) throws InterruptedException {
        while (!over.getAsBoolean() || !stops.triedEveryWay()) {
            open.removeIf(this::hasEnded);
            long jobs = open.stream().filter(Order::isJob).count();
            if (open.size() - jobs < RESERVATIONS) {
                begin(Order.Kind.RESERVATION);
            }
            if (jobs < JOBS) {
                begin(JOB_KINDS.get(jobsBegun++ % JOB_KINDS.size()));
            }
            open.forEach(this::cancelIfDue);
            stops.advance(open.stream().filter(Order::isJob).map(this::view).toList());
            Thread.sleep(300);
        }
        stops.undo();
    }

    /** The work or the process may have ended since it was chosen, which is a conflict. */
    private String sendStop(String method, String path, String body, String idempotencyKey) {
        HttpRequest.Builder request = api.request(method, path, body);
        HttpResponse<String> response =
                answer(idempotencyKey.isEmpty() ? request : request.header("Idempotency-Key", idempotencyKey));
        assertThat(response.statusCode())
                .as("%s: %s", response, response.body())
                .isIn(200, 201, 202, 204, 409);
        return response.body();
    }

    private WorkView view(Order order) {
        return Json.read(insist(api.request("GET", "/api/v1/work/" + acknowledged.get(order), "")), WorkView.class);
    }

    void awaitEnd() {
        await().atMost(MAX_OUTAGE).pollInterval(Duration.ofMillis(300)).untilAsserted(() -> {
            open.removeIf(this::hasEnded);
            assertThat(open.stream().map(order -> api.work(acknowledged.get(order))))
                    .as("unfinished work")
                    .isEmpty();
        });
    }

    int repeats() {
        return repeats;
    }

    private void begin(Order.Kind kind) {
        Order order = Order.draw(acknowledged.size(), kind, random);
        acknowledged.put(order, submit(order));
        open.add(order);
        if (random.nextInt(CANCEL_ONE_IN) == 0) {
            cancelAt.put(order, Instant.now().plusMillis(random.nextInt(order.isJob() ? 10_000 : 2_000)));
        }
    }

    WorkId submit(Order order) {
        String answer =
                insist(api.request("POST", "/api/v1/work", order.body(folder)).header("Idempotency-Key", order.key()));
        return Json.read(answer, WorkView.class).id();
    }

    private void cancelIfDue(Order order) {
        WorkId id = acknowledged.get(order);
        if (cancelAt.getOrDefault(order, Instant.MAX).isBefore(Instant.now()) && cancelled.add(id)) {
            insist(api.request("DELETE", "/api/v1/work/" + id, ""));
        }
    }

    private boolean hasEnded(Order order) {
        WorkId id = acknowledged.get(order);
        WorkView work = view(order);
        assertThat(work.spec().description()).as("the work with id %s", id).isEqualTo(order.key());
        if (work.state() == WorkState.Completed) {
            ended.put(id, work);
        }
        return ended.containsKey(id);
    }

    private HttpResponse<String> answer(HttpRequest.Builder request) {
        return await().atMost(MAX_OUTAGE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> attempt(request), Optional::isPresent)
                .orElseThrow();
    }

    private String insist(HttpRequest.Builder request) {
        HttpResponse<String> response = answer(request);
        assertThat(response.statusCode())
                .as("%s: %s", response, response.body())
                .isBetween(200, 299);
        return response.body();
    }

    private Optional<HttpResponse<String>> attempt(HttpRequest.Builder request) {
        try {
            return Optional.of(api.send(request.timeout(CLIENT_TIMEOUT), HttpResponse.BodyHandlers.ofString()))
                    .filter(response -> response.statusCode() != 503);
        } catch (IllegalStateException unanswered) {
            repeats++;
            return Optional.empty();
        }
    }
}
