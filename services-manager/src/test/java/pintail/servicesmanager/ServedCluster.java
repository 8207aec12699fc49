package pintail.servicesmanager;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.Views;
import pintail.protocol.HostPort;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.options.Options;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Completion;
import pintail.protocol.work.Role;
import pintail.servicesmanager.instances.InstanceLauncher;
import pintail.servicesmanager.publication.ServiceCatalog;
import pintail.servicesmanager.registry.SqlServiceStore;

/** A cluster with the services manager, and the test as its agents and sidecars. */
abstract class ServedCluster extends PlannedCluster {
    static final Caller OWNER = new Caller(new UserName("ops"), false);
    static final Caller STRANGER = new Caller(new UserName("guest"), false);
    static final Inventory INVENTORY = new Inventory(
            Resources.of(64 * Sizes.GIB, 32_000), List.of(), new TreeMap<>(), Enforcement.POLLING, null, "", "");

    private final Map<WorkId, InstanceReport.Checks> checks = new HashMap<>();
    private ServicesManager manager;
    boolean filesHang;
    ServiceController services;

    @Override
    protected void attach() {
        ServiceCatalog catalog = new ServiceCatalog(published);
        manager = new ServicesManager(
                new SqlServiceStore(database),
                new InstanceLauncher(factory, supervisors.accounting()),
                catalog,
                Settings.DEFAULTS,
                clock);
        writer.attach(manager);
        services = new ServiceController(
                writer,
                manager,
                catalog,
                (owner, name, options) -> validator.instance(name, options, contextOf(owner)),
                () -> {});
        agentSays(new NodeName("n1"));
        agentSays(new NodeName("n2"));
    }

    /** JSON members, with single quotes. */
    static Options options(String members) {
        return Options.of(Json.MAPPER.readTree("{" + members.replace('\'', '"') + "}"));
    }

    /** A second at a time, in which no sidecar says anything. */
    void silence(int seconds) {
        for (int second = 0; second < seconds; second++) {
            pass(Duration.ofSeconds(1));
        }
    }

    /** All at once, which counts as one second of silence. */
    void pass(Duration time) {
        now = now.plus(time);
        planner.timePassed();
        change(map -> manager.reconciler().tick(map, process -> filesHang));
    }

    void register(String name, String members) {
        services.register(
                OWNER,
                options("'name': '" + name + "', 'command': ['serve'], 'check_tcp': true"
                        + (members.isEmpty() ? "" : ", " + members)));
        plan();
    }

    void modify(String name, String members) {
        services.modify(OWNER, name, options(members));
        plan();
    }

    /** Registers a service that is started at once, and has all its instances pass a check. */
    void serve(String name, String members) {
        register(name, "'autostart': true" + (members.isEmpty() ? "" : ", " + members));
        view(name).replicas().instances().forEach(instance -> passes(instance.work()));
    }

    WorkId submit(String members) {
        Work draft = factory.draft(
                STRANGER.user(), validator.submission(options(members), contextOf(STRANGER.user())), null);
        WorkId id = writer.call(map -> factory.create(map, draft)).id();
        plan();
        return id;
    }

    WorkId submitJobNeeding(String service) {
        return submit("'range': '1-1', 'command': ['call'], 'needs': '" + service + "'");
    }

    void cancel(WorkId id) {
        change(map -> supervisors.accounting().end(map, id, WorkOutcome.of(Completion.CanceledByUser, "")));
        stopsWhatIsTold();
    }

    ServiceView view(String name) {
        return view(name, OWNER);
    }

    ServiceView view(String name, Caller reader) {
        return services.catalog().view(services.catalog().get(name), reader);
    }

    /** Such as {@code 0 r1 Available}. */
    List<String> instances(String name) {
        return view(name).replicas().instances().stream()
                .map(instance -> instance.number() + " r" + instance.revision() + " " + instance.state())
                .toList();
    }

    WorkId instance(String name, int place) {
        return view(name).replicas().instances().get(place).work();
    }

    Work work(WorkId id) {
        return published.find(id).orElseThrow();
    }

    String reasonOf(WorkId id) {
        return Views.of(work(id), published.processesOf(id), published::usageOf, now, true)
                .status()
                .reason();
    }

    Optional<WorkProcess> processOf(WorkId id) {
        return published.processesOf(id).stream()
                .filter(process -> process.live() && process.role() == Role.WORKER)
                .reduce((older, newer) -> newer);
    }

    static HostPort addressOf(WorkId instance) {
        return new HostPort("127.0.0.1", 20_000 + (int) instance.value());
    }

    private void agentSays(NodeName node, ShareStatus... shares) {
        change(map -> supervisors
                .agents()
                .apply(map, node, NodeReport.of(new UUID(0, 0), 1, null, INVENTORY, List.of(shares))));
    }

    private void ends(WorkProcess process, ShareStatus.Cause cause, int code) {
        agentSays(
                process.node(),
                new ShareStatus(
                        process.id(), 42L, "/logs", ShareStatus.Usage.NONE, new ShareStatus.End(cause, code, "")));
    }

    void exits(WorkId instance, int code) {
        ends(processOf(instance).orElseThrow(), ShareStatus.Cause.EXITED, code);
    }

    void stopsWhatIsTold() {
        liveShares().stream()
                .filter(process -> !process.wanted())
                .forEach(process -> ends(process, ShareStatus.Cause.STOPPED, 143));
    }

    void passes(WorkId instance) {
        checked(instance, true, null);
    }

    void fails(WorkId instance) {
        checked(instance, false, null);
    }

    void advises(WorkId instance, Boolean autostart, Duration sinceLastUse, boolean excessiveFailures) {
        InstanceReport.Checks before = checks.get(instance);
        checks.put(
                instance,
                new InstanceReport.Checks(
                        before.count() + 1,
                        before.failed(),
                        0,
                        "",
                        null,
                        new InstanceReport.Advice(autostart, now.minus(sinceLastUse), excessiveFailures)));
        repeatsItself(instance);
    }

    void asks(WorkId instance, int instances, boolean relative) {
        checked(instance, true, new InstanceReport.Ask(instances, relative));
    }

    /** A check whose report never arrives. */
    void failsUnheard(WorkId instance) {
        count(instance, false, null);
    }

    private void count(WorkId instance, boolean passed, InstanceReport.Ask ask) {
        InstanceReport.Checks before = checks.getOrDefault(instance, InstanceReport.Checks.NONE);
        checks.put(
                instance,
                new InstanceReport.Checks(
                        before.count() + 1,
                        before.failed() + (passed ? 0 : 1),
                        passed ? 0 : before.streak() + 1,
                        passed ? "" : "password wrong",
                        ask,
                        null));
    }

    private void checked(WorkId instance, boolean passed, InstanceReport.Ask ask) {
        WorkProcess process = processOf(instance).orElseThrow();
        if (process.observed().pid() == null) {
            agentSays(process.node(), new ShareStatus(process.id(), 42L, "/logs", ShareStatus.Usage.NONE, null));
        }
        count(instance, passed, ask);
        repeatsItself(instance);
    }

    void repeatsItself(WorkId instance) {
        ShareId sidecar = processOf(instance).orElseThrow().id();
        change(map -> manager.reconciler()
                .onReport(
                        map, sidecar, new InstanceReport(addressOf(instance), 43L, checks.get(instance), null, false)));
    }
}
