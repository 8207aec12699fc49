package pintail.system.chaos;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.api.ProcessView;
import pintail.protocol.api.WorkView;
import pintail.system.support.Api;

/** Stops running items in each way that a user or an administrator can. Their timeouts and lost nodes stop others. */
final class Stops {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    enum Way {
        CANCEL_PROCESS(Duration.ZERO),
        TIME_LIMIT(Duration.ZERO),
        CANCEL(Duration.ZERO),
        DRAIN_EVICT(Duration.ofSeconds(1)),
        DRAIN_DEADLINE(Duration.ofSeconds(2)),
        PREEMPTION(Duration.ofSeconds(3));

        private final Duration lasts;

        Way(Duration lasts) {
            this.lasts = lasts;
        }
    }

    /** Repeats a request until it is answered, and gives the answer's body. */
    interface Requests {
        String send(String method, String path, String body, String idempotencyKey);
    }

    final Map<Way, Integer> counts = new EnumMap<>(Way.class);
    final Set<WorkId> cancelled = new HashSet<>();
    final Set<WorkId> limited = new HashSet<>();

    /** The reservations that were made to preempt jobs. */
    final Set<WorkId> preemptors = new HashSet<>();

    private final Requests requests;
    private final Random random;
    private final Deque<Way> due = new ArrayDeque<>();
    private Runnable undo = () -> {};
    private Instant next = Instant.MIN;

    Stops(Requests requests, Random random) {
        this.requests = requests;
        this.random = random;
    }

    /** Takes the next way, if its time has come and one of these works has a process to stop. */
    void advance(List<WorkView> jobs) {
        if (Instant.now().isBefore(next)) {
            return;
        }
        undo();
        List<WorkView> running =
                jobs.stream().filter(job -> !Api.runningWorkers(job).isEmpty()).toList();
        if (running.isEmpty()) {
            return;
        }
        if (due.isEmpty()) {
            List<Way> ways = new ArrayList<>(List.of(Way.values()));
            Collections.shuffle(ways, random);
            due.addAll(ways);
        }
        Way way = due.remove();
        stop(way, running.get(random.nextInt(running.size())));
        counts.merge(way, 1, Integer::sum);
        next = Instant.now().plus(way.lasts.isZero() ? INTERVAL : way.lasts);
    }

    boolean triedEveryWay() {
        return counts.size() == Way.values().length;
    }

    void undo() {
        undo.run();
        undo = () -> {};
    }

    private void stop(Way way, WorkView job) {
        ProcessView process = Api.runningWorkers(job).get(0);
        String work = "/api/v1/work/" + job.id();
        String drain = "/api/v1/nodes/" + process.node() + "/drain";
        switch (way) {
            case CANCEL_PROCESS -> send("DELETE", work + "?process=" + process.id(), "");
            case TIME_LIMIT -> {
                limited.add(job.id());
                send("PATCH", work, "{\"time_limit\": \"1s\"}");
            }
            case CANCEL -> {
                cancelled.add(job.id());
                send("DELETE", work, "");
            }
            case DRAIN_EVICT, DRAIN_DEADLINE -> {
                send("PUT", drain, way == Way.DRAIN_EVICT ? "{\"evict\": true}" : "{\"deadline\": \"1s\"}");
                undo = () -> send("DELETE", drain, "");
            }
            case PREEMPTION -> {
                String body = Json.write(Map.of(
                        "kind",
                        "reservation",
                        "memory",
                        "64M",
                        "cpus",
                        "4",
                        "priority",
                        10,
                        "machines",
                        process.node().value()));
                WorkId urgent = Json.read(
                                requests.send("POST", "/api/v1/work", body, "urgent-" + preemptors.size()),
                                WorkView.class)
                        .id();
                preemptors.add(urgent);
                undo = () -> send("DELETE", "/api/v1/work/" + urgent, "");
            }
        }
    }

    private void send(String method, String path, String body) {
        requests.send(method, path, body, "");
    }
}
