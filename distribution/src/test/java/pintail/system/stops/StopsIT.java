package pintail.system.stops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pintail.protocol.NodeName;
import pintail.protocol.WorkId;
import pintail.protocol.api.NodeView;
import pintail.protocol.work.Role;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.Sandbox;

/** Every way of stopping, crossed with every kind of work that it applies to, and with each of the {@link Programs}. */
@Extended
class StopsIT {
    private static final NodeName NODE = new NodeName("n1");
    private static final String DRAIN = "/api/v1/nodes/n1/drain";

    private static Sandbox sandbox;
    private static Api api;

    /** They start in this order. A sidecar that waits for the CPU among all the others would miss its first check. */
    enum Kind {
        SERVICE,
        COMMAND,
        SHELL,
        OUTPUT,
        STREAM,
        BATCH,
        UIMA,
        RUN
    }

    enum Way {
        CANCEL(true, Kind.RUN, Kind.SERVICE),
        TIME_LIMIT(true, Kind.RUN),
        CANCEL_PROCESS(false),
        ITEM_TIMEOUT(false),
        PREEMPTION(false),
        DRAIN_EVICT(false),
        DRAIN_DEADLINE(false, Kind.RUN, Kind.SERVICE),
        LOST_NODE(false, Kind.RUN, Kind.SERVICE);

        final boolean endsJobs;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<Kind> besideJobs;

        Way(boolean endsJobs, Kind... besideJobs) {
            this.endsJobs = endsJobs;
            this.besideJobs = List.of(besideJobs);
        }

        Set<Kind> kinds() {
            Set<Kind> kinds = EnumSet.range(Kind.COMMAND, Kind.UIMA);
            kinds.addAll(besideJobs);
            return kinds;
        }
    }

    @BeforeAll
    static void startCluster() throws IOException {
        sandbox = new Sandbox();
        api = sandbox.up("--nodes 2 --memory 32G --cpus 12 --set share.stop.timeout=8s --set rm.preemption.grace=1s"
                        + " --set node.timeout=15s")
                .api();
    }

    @AfterEach
    void cancelWhatIsLeft() {
        sandbox.resumeAll();
        send("DELETE", DRAIN, "");
        send("DELETE", "/api/v1/work", "");
    }

    @AfterAll
    static void stopCluster() throws IOException {
        sandbox.close();
    }

    @ParameterizedTest
    @EnumSource
    void everyProcessGetsSigtermAndAGraceAndNoStoppedRunCounts(Way way) {
        Map<String, ?> limits = way == Way.ITEM_TIMEOUT ? Map.of("item_timeout", "5s", "retries", 3) : Map.of();
        List<Subject> subjects =
                way.kinds().stream().map(kind -> start(kind, limits)).toList();
        subjects.forEach(Subject::awaitBusy);

        Runnable undo = stop(
                way,
                subjects.stream().flatMap(subject -> subject.work().stream()).toList());

        subjects.forEach(Subject::assertStoppedGracefully);
        undo.run();
        subjects.forEach(subject -> subject.assertOutcome(way.endsJobs));
    }

    private static Subject start(Kind kind, Map<String, ?> limits) {
        Programs programs = Programs.in(sandbox.shell(), kind.name());
        return switch (kind) {
            case COMMAND -> new JobSubject(api, programs, Map.of("command", program("plain")), limits);
            case SHELL -> new JobSubject(api, programs, Map.of("shell", "sh program plain {}; true"), limits);
            case OUTPUT ->
                new JobSubject(api, programs, Map.of("command", program("plain"), "output", "out/{}"), limits);
            case STREAM -> new JobSubject(api, programs, Map.of("command", program("stream"), "stream", true), limits);
            case BATCH ->
                new JobSubject(api, programs, Map.of("command", program("batch"), "stream", true, "batch", 2), limits);
            case UIMA -> new UimaSubject(api, sandbox.shell(), limits);
            case RUN -> new RunSubject(api, programs);
            case SERVICE -> new ServiceSubject(api, programs);
        };
    }

    private static List<String> program(String answer) {
        return List.of("sh", "program", answer);
    }

    /** Returns what lets the work have its node again. */
    private static Runnable stop(Way way, List<WorkId> work) {
        switch (way) {
            case CANCEL -> work.forEach(id -> send("DELETE", "/api/v1/work/" + id, ""));
            case TIME_LIMIT -> work.forEach(id -> send("PATCH", "/api/v1/work/" + id, "{\"time_limit\": \"1s\"}"));
            case CANCEL_PROCESS ->
                work.forEach(id -> {
                    int process = api.work(id).processes().stream()
                            .filter(listed -> listed.role() == Role.WORKER)
                            .findFirst()
                            .orElseThrow()
                            .id();
                    send("DELETE", "/api/v1/work/" + id + "?process=" + process, "");
                });
            case ITEM_TIMEOUT -> {}
            case PREEMPTION -> {
                WorkId urgent = api.submit(
                        Map.of("kind", "reservation", "memory", "64M", "cpus", "12", "machines", "n1", "priority", 10));
                return () -> send("DELETE", "/api/v1/work/" + urgent, "");
            }
            case DRAIN_EVICT, DRAIN_DEADLINE -> {
                send("PUT", DRAIN, way == Way.DRAIN_EVICT ? "{\"evict\": true}" : "{\"deadline\": \"1s\"}");
                return () -> send("DELETE", DRAIN, "");
            }
            case LOST_NODE -> {
                sandbox.agent(NODE).orElseThrow().pause();
                api.awaitNode(NODE, NodeView.State.DOWN);
                sandbox.resumeAll();
            }
        }
        return () -> {};
    }

    private static void send(String method, String path, String body) {
        var response = api.send(method, path, body);
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    }
}
