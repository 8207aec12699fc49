package pintail.orchestrator;

import java.time.Duration;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.access.Accounts;
import pintail.orchestrator.access.SubmissionBlock;
import pintail.orchestrator.liaison.ClientWatchdog;
import pintail.orchestrator.liaison.HeartbeatTracker;
import pintail.orchestrator.liaison.ReportRouter;
import pintail.orchestrator.maintenance.Deadlines;
import pintail.orchestrator.maintenance.Maintenance;
import pintail.orchestrator.maintenance.QueueReaper;
import pintail.orchestrator.maintenance.Schedules;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.ReportQueue;
import pintail.orchestrator.nodes.AgentRequests;
import pintail.orchestrator.nodes.Daemons;
import pintail.orchestrator.nodes.FolderReaders;
import pintail.orchestrator.nodes.NodeController;
import pintail.orchestrator.nodes.WorkFiles;
import pintail.orchestrator.progress.Throughputs;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.orchestrator.scheduling.Demands;
import pintail.orchestrator.scheduling.Planner;
import pintail.orchestrator.scheduling.SchedulingLoop;
import pintail.orchestrator.scheduling.WaitExplainer;
import pintail.orchestrator.store.Database;
import pintail.orchestrator.store.SqlStore;
import pintail.orchestrator.store.Summaries;
import pintail.orchestrator.supervisor.CheckpointSupervisor;
import pintail.orchestrator.supervisor.FrameworkShares;
import pintail.orchestrator.supervisor.StateAccounting;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.orchestrator.validation.Validator;
import pintail.orchestrator.worklog.LoggedWork;
import pintail.orchestrator.worklog.WorkLogBacklog;
import pintail.orchestrator.worklog.WorkLogs;
import pintail.protocol.files.SavedEnvironment;
import pintail.protocol.node.AgentReply;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;
import pintail.transport.QueueAdmin;
import pintail.transport.Threads;
import pintail.transport.TokenSigner;

/** Puts the orchestrator's parts together, and connects them to the broker and to their threads. */
public final class Orchestrator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Orchestrator.class);

    private final PublishedMap published = new PublishedMap();
    private final ExecutorService publishing = Executors.newSingleThreadExecutor(Threads.named("or-publisher"));
    private final Maintenance maintenance = new Maintenance();
    private final Supervisors supervisors;
    private final SchedulingLoop scheduling;

    private final MapWriter writer;
    private final WorkCatalog catalog;
    private final Controller controller;
    private final NodeController nodes;
    private final WorkFiles files;
    private final Daemons daemons;
    private final WorkLogs workLogs;
    private final WaitExplainer explainer;
    private final SubmissionBlock submissions;
    private final WorkFactory factory;
    private final WorkAdmission admission;
    private final ReportRouter router;
    private final ClientWatchdog watchdog;
    private final Throughputs throughputs;
    private final Summaries summaries;

    /** The broker as the head uses it. */
    public record Broker(Messenger messenger, QueueAdmin queues, TokenSigner signer) {}

    public Orchestrator(Settings settings, Database database, Broker broker, InstantSource clock) {
        SqlStore store = new SqlStore(database);
        Messenger messenger = broker.messenger();
        supervisors = Supervisors.create(settings, clock);
        Demands demands = new Demands(supervisors.hosts());
        summaries = store.summaries();
        catalog = new WorkCatalog(published, store, clock);
        scheduling = new SchedulingLoop(new Planner(demands, settings, clock));
        ReportQueue reports = report -> writer().offer(report);
        router = new ReportRouter(
                published,
                supervisors,
                reports,
                this::publish,
                new ReportRouter.Line(messenger, broker.signer(), database.epoch()),
                settings,
                clock);
        factory = new WorkFactory(clock, UUID::randomUUID, supervisors.accounting());
        submissions = new SubmissionBlock(database, clock);
        Schedules schedules =
                new Schedules(reports, factory, () -> submissions.view().blocked(), clock);
        AgentRequests agentRequests = new AgentRequests(messenger);
        workLogs = new WorkLogs(
                published,
                new LoggedWork(catalog, store, this::writer),
                agentRequests,
                new WorkLogBacklog(database),
                clock);
        published.subscribe(scheduling::take);
        published.subscribe(delta -> publish(() -> {
            catalog.take(delta);
            schedules.take(delta);
        }));
        throughputs = new Throughputs(published, database, clock);
        writer = new MapWriter(new CheckpointSupervisor(
                throughputs.alongside(store), published, settings.count(Setting.FIRST_WORK_ID)));

        explainer = new WaitExplainer(scheduling, demands, published, catalog, settings, clock);
        admission =
                new WorkAdmission(new Validator(settings), new Accounts(clock), factory, explainer, catalog, published);
        FolderReaders readers = new FolderReaders(published, catalog, agentRequests);
        Retries retries = new Retries(catalog, (job, query) -> readers.ask(job, query, SavedEnvironment.class));
        controller = new Controller(writer, catalog, admission, retries, submissions, supervisors.accounting());
        nodes = new NodeController(writer, supervisors);
        files = new WorkFiles(published, catalog, agentRequests);
        daemons = new Daemons(published, agentRequests, clock);

        scheduling.start(plan -> writer.run(map -> supervisors.plans().take(map, plan)));
        router.listen();
        messenger.listen(
                QueueAddress.AGENT_REPLIES,
                AgentReply.class,
                reply -> agentRequests.take(reply.sender().node(), reply.message()));
        watchdog = new ClientWatchdog(published, reports, supervisors.accounting());
        maintenance.start();
        Deadlines deadlines = new Deadlines(published, reports, supervisors.accounting(), clock, settings);
        maintenance.everyWhileServing(HeartbeatTracker.TICK, "liaison", router::tick);
        maintenance.everyWhileServing(HeartbeatTracker.TICK, "unwatched-work", watchdog::tick);
        maintenance.every(Duration.ofSeconds(1), "mq-reaper", new QueueReaper(broker.queues(), published)::reap);
        maintenance.every(Duration.ofSeconds(1), "replanning", scheduling::timePassed);
        maintenance.every(Schedules.TICK, "schedules", schedules::tick);
        maintenance.every(Duration.ofSeconds(1), "time-limits", deadlines::enforceTimeLimits);
        maintenance.every(Duration.ofSeconds(1), "publication-pruning", deadlines::prunePublication);
        maintenance.every(Throughputs.SAMPLING, "progress-sampling", throughputs::sample);
        maintenance.every(Throughputs.SAVING, "progress-saving", throughputs::saveSome);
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

    /** {@code observer} is told how long each plan took to make. */
    public void timeRounds(Consumer<Duration> observer) {
        scheduling.timeRounds(observer);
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

    public ReportRouter router() {
        return router;
    }

    public ClientWatchdog watchdog() {
        return watchdog;
    }

    public Summaries summaries() {
        return summaries;
    }

    public Throughputs throughputs() {
        return throughputs;
    }

    public WorkAdmission admission() {
        return admission;
    }

    public WorkFactory factory() {
        return factory;
    }

    public StateAccounting accounting() {
        return supervisors.accounting();
    }

    public FrameworkShares frameworkShares() {
        return supervisors.frameworkShares();
    }

    public Controller controller() {
        return controller;
    }

    public SubmissionBlock submissions() {
        return submissions;
    }

    public NodeController nodes() {
        return nodes;
    }

    public WaitExplainer explainer() {
        return explainer;
    }

    public WorkLogs workLogs() {
        return workLogs;
    }

    public Daemons daemons() {
        return daemons;
    }

    public WorkFiles files() {
        return files;
    }

    @Override
    public void close() {
        maintenance.close();
        scheduling.pause();
        workLogs.close();
        writer.close();
        throughputs.saveSome();
        scheduling.close();
        publishing.shutdown();
    }
}
