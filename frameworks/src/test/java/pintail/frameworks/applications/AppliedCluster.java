package pintail.frameworks.applications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pintail.frameworks.Frameworks;
import pintail.orchestrator.Controller;
import pintail.orchestrator.Intake;
import pintail.orchestrator.MapWriter;
import pintail.orchestrator.WorkFactory;
import pintail.orchestrator.access.Accounts;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.access.HeadAddress;
import pintail.orchestrator.access.Submissions;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Proposal;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.orchestrator.scheduling.Demands;
import pintail.orchestrator.scheduling.Forecasts;
import pintail.orchestrator.scheduling.Planner;
import pintail.orchestrator.scheduling.SchedulingLoop;
import pintail.orchestrator.store.Database;
import pintail.orchestrator.store.SqlStore;
import pintail.orchestrator.store.Starts;
import pintail.orchestrator.supervisor.CheckpointSupervisor;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Refusal;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.applications.ApplicationRequest;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.ContainerView;
import pintail.protocol.applications.Master;
import pintail.protocol.node.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Sizes;
import pintail.transport.TokenSigner;

/** The real writer, store, planner and tenant, with the test as their agents, masters and clock. */
abstract class AppliedCluster {
    static final Caller OWNER = new Caller(new UserName("nobody"), false);
    static final Caller STRANGER = new Caller(new UserName("daemon"), false);
    static final NodeName N1 = new NodeName("n1");
    static final NodeName N2 = new NodeName("n2");
    static final NodeName N3 = new NodeName("n3");
    private static final Map<NodeName, String> RACKS = Map.of(N1, "a", N2, "b", N3, "b");

    private volatile Instant now = Instant.parse("2027-01-05T10:00:00Z");
    private final InstantSource clock = () -> now;
    final Supervisors supervisors = Supervisors.create(Settings.DEFAULTS, clock);
    final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), clock);
    private final Queue<Delta> deltas = new ConcurrentLinkedQueue<>();
    volatile @Nullable HeadAddress head = new HeadAddress("https://head:1", new Trust("a certificate"));
    private Database database;
    private Planner planner;
    private Frameworks frameworks;
    MapWriter writer;
    PublishedMap published;
    Applications.Parts parts;
    Applications applications;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = Database.inFolder(folder, 0);
        startHead();
    }

    @AfterEach
    void close() {
        writer.close();
        database.close();
    }

    private void startHead() {
        deltas.clear();
        Settings settings = Settings.DEFAULTS;
        Demands demands = new Demands(supervisors.hosts());
        planner = new Planner(demands, settings, clock);
        published = new PublishedMap();
        published.subscribe(deltas::add);
        SqlStore store = new SqlStore(database);
        writer = new MapWriter(new CheckpointSupervisor(store, published));
        WorkCatalog works = new WorkCatalog(published, store, clock);
        WorkFactory factory = new WorkFactory(clock, UUID::randomUUID, supervisors.accounting());
        Forecasts forecasts = new Forecasts(new SchedulingLoop(planner), demands, published, works, settings, clock);
        Intake intake = new Intake(new Validator(settings), new Accounts(clock), factory, forecasts, works, published);
        Submissions submissions = new Submissions(database, clock);
        parts = new Applications.Parts(
                intake,
                forecasts,
                submissions,
                new Controller(writer, works, intake, submissions, supervisors.accounting()),
                works);
        var tenant = new ApplicationTenant(published, works, settings, signer, () -> Optional.ofNullable(head));
        frameworks = new Frameworks(
                writer,
                new Frameworks.Parts(database, factory, supervisors.accounting(), supervisors.tenancies(), clock),
                List.of(tenant));
        writer.attach(frameworks);
        applications = new Applications(frameworks, tenant, parts, settings);
        change(map -> RACKS.keySet().forEach(node -> report(map, node)));
    }

    /** It is away for longer than any timeout. */
    void restartHead() {
        writer.close();
        now = now.plus(Duration.ofHours(1));
        startHead();
    }

    /** Agents report before the tenants are attached. */
    void restartHeadHearingFirstOf(WorkProcess share, ShareStatus.End end) {
        writer.close();
        try (var early = new MapWriter(new CheckpointSupervisor(new SqlStore(database), new PublishedMap()))) {
            early.run(map ->
                    report(map, share.node(), new ShareStatus(share.id(), 42L, "/logs", ShareStatus.Usage.NONE, end)));
        }
        startHead();
    }

    void startCold() {
        writer.close();
        new Starts(database, Settings.DEFAULTS, clock).cold();
        startHead();
    }

    /** Runs the planner until it has nothing to add. */
    void plan() {
        while (true) {
            for (Delta delta = deltas.poll(); delta != null; delta = deltas.poll()) {
                planner.take(delta);
            }
            Optional<Proposal> proposal = planner.propose();
            if (proposal.isEmpty()) {
                return;
            }
            writer.run(map -> supervisors.plans().take(map, proposal.get()));
        }
    }

    void change(Consumer<OrMap> change) {
        writer.run(change);
        plan();
    }

    void pass(int seconds) {
        long step = Run.OUTAGE.toSeconds();
        for (long steps = seconds / step; steps > 0; steps--) {
            leap(step);
        }
        leap(seconds % step);
    }

    /** With no tick in between. */
    void leap(long seconds) {
        now = now.plusSeconds(seconds);
        planner.timePassed();
        frameworks.tick();
        change(map -> {});
    }

    private void report(OrMap map, NodeName node, ShareStatus... shares) {
        var inventory = new Inventory(
                Resources.of(4 * Sizes.GIB, 8000),
                List.of(),
                new TreeMap<>(Map.of("rack", RACKS.get(node))),
                Enforcement.POLLING,
                null,
                "");
        supervisors.agents().take(map, node, new NodeReport(new UUID(0, 0), 1, null, inventory, List.of(shares)));
    }

    void agentSays(WorkProcess share, ShareStatus.@Nullable End end) {
        Long pid = end != null && end.cause() == ShareStatus.Cause.LAUNCH_FAILED ? null : Long.valueOf(42);
        change(map ->
                report(map, share.node(), new ShareStatus(share.id(), pid, "/logs", ShareStatus.Usage.NONE, end)));
    }

    void ends(WorkProcess share, ShareStatus.Cause cause, @Nullable Integer code) {
        agentSays(
                share,
                new ShareStatus.End(cause, code, cause == ShareStatus.Cause.LAUNCH_FAILED ? "no such file" : ""));
    }

    /** JSON members, with single quotes. */
    static <T> T json(String members, Class<T> type) {
        return Json.read("{" + members.replace('\'', '"') + "}", type);
    }

    static ApplicationRequest request(String members) {
        return json(
                "'launch': {'command': ['master']}" + (members.isEmpty() ? "" : ", " + members),
                ApplicationRequest.class);
    }

    App submit(Caller caller, String members) {
        ApplicationView view =
                applications.submit(caller, applications.create(caller).id().value(), request(members));
        plan();
        return new App(view.id().value(), view.work());
    }

    App registered(String members) {
        App application = submit(OWNER, "'resources': {'memory': '256M'}" + (members.isEmpty() ? "" : ", " + members));
        application.register();
        return application;
    }

    /** One application, and its master of the moment. */
    final class App {
        final String id;
        final WorkId work;
        long responseId;

        App(String id, WorkId work) {
            this.id = id;
            this.work = work;
        }

        ApplicationView view() {
            return applications.catalog().view(id, OWNER);
        }

        Work work() {
            return parts.works().get(work);
        }

        WorkProcess share(int number) {
            return published.find(new ShareId(work, number)).orElseThrow();
        }

        WorkProcess master() {
            List<ApplicationView.Attempt> attempts = view().attempts();
            return share(attempts.get(attempts.size() - 1).share());
        }

        String token() {
            return master().tenancy().errand().environment().get(Master.TOKEN_VARIABLE);
        }

        Masters.Session session() {
            return applications.masters().admit(id, token());
        }

        Master.Registration register() {
            agentSays(master(), null);
            responseId = 0;
            return session().register(new Master.Contact("host", 80, "http://host/"));
        }

        CompletableFuture<Master.Allocation> send(long acknowledged, String members) {
            var answer = session()
                    .allocate(json(
                            "'response_id': " + acknowledged + (members.isEmpty() ? "" : ", " + members),
                            Master.Heartbeat.class));
            plan();
            return answer;
        }

        Master.Allocation allocate(String members) {
            CompletableFuture<Master.Allocation> answer = send(responseId, members);
            assertThat(answer).isDone();
            responseId = answer.join().responseId();
            return answer.join();
        }

        /** Makes one ask, and collects what is granted at once. */
        List<ContainerView> obtain(String ask) {
            allocate("'asks': [{" + ask + "}]");
            return allocate("").allocated();
        }

        ContainerView launch(ContainerView container, String name) {
            return session()
                    .launch(
                            container.id(),
                            json("'name': '" + name + "', 'launch': {'shell': 'task'}", Master.Start.class));
        }

        List<ContainerView> run(int count) {
            return obtain("'count': " + count).stream()
                    .map(container -> launch(container, "task " + container.id()))
                    .toList();
        }
    }

    static void assertRefused(Refusal.Code code, String cause, ThrowableAssert.ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }
}
