package pintail.frameworks.applications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.HostingCluster;
import pintail.orchestrator.access.Accounts;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.access.SubmissionBlock;
import pintail.orchestrator.admission.Retries;
import pintail.orchestrator.admission.WorkAdmission;
import pintail.orchestrator.controller.Controller;
import pintail.orchestrator.database.HeadAddress;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.orchestrator.scheduling.SchedulingLoop;
import pintail.orchestrator.scheduling.WaitExplainer;
import pintail.orchestrator.store.SqlStore;
import pintail.orchestrator.supervisor.Demands;
import pintail.orchestrator.writer.CheckpointSupervisor;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.Trust;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.applications.ApplicationRequest;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.ContainerView;
import pintail.protocol.applications.Master;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Sizes;
import pintail.transport.TokenSigner;

/** The test is the plugin's agents, masters and clock. */
abstract class AppliedCluster extends HostingCluster {
    static final Caller OWNER = new Caller(new UserName("nobody"), false);
    static final Caller STRANGER = new Caller(new UserName("daemon"), false);
    static final NodeName N1 = new NodeName("n1");
    static final NodeName N2 = new NodeName("n2");
    static final NodeName N3 = new NodeName("n3");
    private static final Map<NodeName, String> RACKS = Map.of(N1, "a", N2, "b", N3, "b");

    final TokenSigner signer = new TokenSigner("key".getBytes(UTF_8), clock);
    volatile @Nullable HeadAddress head = new HeadAddress("https://head:1", new Trust("a certificate"));
    Applications.Parts parts;
    Applications applications;

    @Override
    protected void attach() {
        Settings settings = Settings.DEFAULTS;
        Demands demands = new Demands(supervisors.hosts());
        SqlStore store = new SqlStore(database);
        WorkCatalog works = new WorkCatalog(published, store, clock);
        WaitExplainer explainer =
                new WaitExplainer(new SchedulingLoop(planner), demands, published, works, settings, clock);
        WorkAdmission admission =
                new WorkAdmission(validator, new Accounts(clock), factory, explainer, works, published);
        SubmissionBlock submissions = new SubmissionBlock(database, clock);
        parts = new Applications.Parts(
                admission,
                explainer,
                submissions,
                new Controller(
                        writer,
                        works,
                        admission,
                        new Retries(works, (job, query) -> new CompletableFuture<>()),
                        submissions,
                        supervisors.accounting()),
                works);
        var plugin = new ApplicationPlugin(published, works, settings, signer, () -> Optional.ofNullable(head));
        host(plugin);
        applications = new Applications(frameworks, plugin, parts, settings);
        change(map -> RACKS.keySet().forEach(node -> report(map, node)));
    }

    /** It is away for longer than any timeout. */
    @Override
    public void restartHead() {
        writer.close();
        now = now.plus(Duration.ofHours(1));
        startHead();
    }

    /** Agents report before the plugins are attached. */
    void restartHeadHearingFirstOf(WorkProcess share, ShareStatus.End end) {
        writer.close();
        try (var early = new MapWriter(new CheckpointSupervisor(new SqlStore(database), new PublishedMap(), 1))) {
            early.run(map ->
                    report(map, share.node(), new ShareStatus(share.id(), 42L, "/logs", ShareStatus.Usage.NONE, end)));
        }
        startHead();
    }

    void pass(int seconds) {
        long step = ApplicationRunner.OUTAGE.toSeconds();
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
                "",
                "");
        supervisors.agents().apply(map, node, NodeReport.of(new UUID(0, 0), 1, null, inventory, List.of(shares)));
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
            return master().frameworkShare().launch().environment().get(Master.TOKEN_VARIABLE);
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
