package pintail.orchestrator;

import java.time.Duration;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.access.Accounts;
import pintail.orchestrator.maintenance.Deadlines;
import pintail.orchestrator.maintenance.Maintenance;
import pintail.orchestrator.maintenance.QueueReaper;
import pintail.orchestrator.maintenance.Schedules;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.nodes.AgentRequests;
import pintail.orchestrator.nodes.NodeAccounting;
import pintail.orchestrator.nodes.NodeController;
import pintail.orchestrator.nodes.WorkFiles;
import pintail.orchestrator.publication.AgentPublisher;
import pintail.orchestrator.publication.Launches;
import pintail.orchestrator.publication.RosterPublisher;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.orchestrator.scheduling.Demands;
import pintail.orchestrator.scheduling.Forecasts;
import pintail.orchestrator.scheduling.Planner;
import pintail.orchestrator.scheduling.SchedulingLoop;
import pintail.orchestrator.store.Database;
import pintail.orchestrator.store.SqlStore;
import pintail.orchestrator.supervisor.AgentReports;
import pintail.orchestrator.supervisor.CheckpointSupervisor;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.job.DriverReport;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.NodeReport;
import pintail.protocol.state.Settings;
import pintail.transport.Address;
import pintail.transport.Messenger;
import pintail.transport.QueueAdmin;
import pintail.transport.Threads;
import pintail.transport.TokenSigner;

/** Puts the orchestrator's parts together, and connects them to the broker and to their threads. */
public final class Orchestrator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Orchestrator.class);
    private static final Duration EACH_SECOND = Duration.ofSeconds(1);

    private final PublishedMap published = new PublishedMap();
    private final ExecutorService publishing = Executors.newSingleThreadExecutor(Threads.named("or-publisher"));
    private final Maintenance maintenance = new Maintenance();
    private final Supervisors supervisors;
    private final SchedulingLoop scheduling;
    private final AgentPublisher agentPublisher;
    private final NodeAccounting nodeAccounting;
    private final MapWriter writer;
    private final WorkCatalog catalog;
    private final Controller controller;
    private final NodeController nodes;
    private final WorkFiles files;
    private final Forecasts forecasts;

    /** The broker as the head uses it. {@code url} is where agents and jobs find it. */
    public record Broker(String url, Messenger messenger, QueueAdmin queues, TokenSigner signer) {}

    public Orchestrator(Settings settings, Database database, Broker broker, InstantSource clock) {
        SqlStore store = new SqlStore(database);
        Messenger messenger = broker.messenger();
        supervisors = Supervisors.create(settings, clock);
        Demands demands = new Demands(supervisors.hosts());
        catalog = new WorkCatalog(published, store, clock);
        scheduling = new SchedulingLoop(new Planner(demands, settings, clock));
        nodeAccounting = new NodeAccounting(published, settings);
        agentPublisher = new AgentPublisher(
                published, new Launches(supervisors.cgroups(), broker.signer()), messenger, database.epoch(), clock);
        RosterPublisher rosters = new RosterPublisher(published, messenger);
        WorkFactory factory = new WorkFactory(clock, UUID::randomUUID, supervisors.accounting());
        Schedules schedules =
                new Schedules(maintenance, clock, id -> writer().offer(map -> factory.runSchedule(map, id)));
        published.subscribe(scheduling::take);
        published.subscribe(delta -> publish(() -> {
            agentPublisher.take(delta);
            rosters.take(delta);
            catalog.take(delta);
            schedules.take(delta);
        }));
        writer = new MapWriter(new CheckpointSupervisor(store, published));

        forecasts = new Forecasts(scheduling, demands, published, catalog, settings, clock);
        Intake intake =
                new Intake(new Validator(settings), new Accounts(clock), factory, forecasts, catalog, published);
        AgentRequests agentRequests = new AgentRequests(messenger);
        controller = new Controller(writer, catalog, intake, supervisors.accounting());
        nodes = new NodeController(
                writer,
                identity -> new BrokerAccess(
                        broker.url(), database.cluster(), broker.signer().issue(identity)));
        files = new WorkFiles(published, catalog, agentRequests);

        scheduling.start(plan -> writer.run(map -> supervisors.plans().take(map, plan)));
        messenger.listen(
                Address.NODE_REPORTS,
                NodeReport.class,
                report -> take(report.sender().node(), report.message()));
        messenger.listen(
                Address.DRIVER_REPORTS,
                DriverReport.class,
                report -> take(report.sender().share(), report.message()));
        messenger.listen(
                Address.AGENT_REPLIES,
                AgentReply.class,
                reply -> agentRequests.take(reply.sender().node(), reply.message()));
        maintenance.start();
        scheduleChores(
                new Deadlines(published, writer, supervisors.accounting(), clock, settings),
                new QueueReaper(broker.queues(), published));
    }

    private void scheduleChores(Deadlines deadlines, QueueReaper reaper) {
        maintenance.every(EACH_SECOND, "mq-reaper", reaper::reap);
        maintenance.every(Duration.ofSeconds(5), "replanning", scheduling::timePassed);
        maintenance.every(EACH_SECOND, "time-limits", deadlines::enforceTimeLimits);
        maintenance.every(EACH_SECOND, "publication-pruning", deadlines::prunePublication);
        maintenance.every(
                NodeAccounting.CHECK_INTERVAL,
                "node-accounting",
                () -> nodeAccounting
                        .check()
                        .forEach((node, why) ->
                                writer.offer(map -> supervisors.agents().lose(map, node, why))));
    }

    /** A heartbeat reaches the writer only if it has news. */
    private void take(NodeName node, NodeReport report) {
        nodeAccounting.heardFrom(node);
        report.shares().forEach(share -> published.noteUsage(share.id(), share.usage()));
        if (AgentReports.isNews(published, node, report)) {
            writer.offer(map -> supervisors.agents().take(map, node, report));
        }
        publish(() -> agentPublisher.take(node, report));
    }

    private void take(ShareId sender, DriverReport report) {
        if (sender.equals(report.driver())) {
            writer.offer(map -> supervisors.drivers().take(map, report));
        }
    }

    private void publish(Runnable task) {
        publishing.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException failure) {
                LOG.error("A publication failed", failure);
            }
        });
    }

    public MapWriter writer() {
        return writer;
    }

    public Maintenance maintenance() {
        return maintenance;
    }

    public PublishedMap published() {
        return published;
    }

    public WorkCatalog catalog() {
        return catalog;
    }

    public Controller controller() {
        return controller;
    }

    public NodeController nodes() {
        return nodes;
    }

    public Forecasts forecasts() {
        return forecasts;
    }

    public WorkFiles files() {
        return files;
    }

    @Override
    public void close() {
        maintenance.close();
        scheduling.pause();
        writer.close();
        scheduling.close();
        publishing.shutdown();
    }
}
