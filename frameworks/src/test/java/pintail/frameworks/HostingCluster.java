package pintail.frameworks;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pintail.orchestrator.MapWriter;
import pintail.orchestrator.WorkFactory;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Proposal;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.scheduling.Demands;
import pintail.orchestrator.scheduling.Planner;
import pintail.orchestrator.store.Database;
import pintail.orchestrator.store.SqlStore;
import pintail.orchestrator.store.Starts;
import pintail.orchestrator.supervisor.CheckpointSupervisor;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.state.Settings;
import pintail.transport.local.Account;

/** The real writer, store and planner around one tenant, on a clock that the test moves. */
public abstract class HostingCluster {
    public volatile Instant now = Instant.parse("2027-01-05T10:00:00Z");
    public final InstantSource clock = () -> now;
    public final Supervisors supervisors = Supervisors.create(Settings.DEFAULTS, clock);
    protected final WorkFactory factory = new WorkFactory(clock, UUID::randomUUID, supervisors.accounting());
    protected final Validator validator = new Validator(Settings.DEFAULTS);
    private final Queue<Delta> deltas = new ConcurrentLinkedQueue<>();
    protected Database database;
    protected Planner planner;
    public PublishedMap published;
    public MapWriter writer;
    public Frameworks frameworks;

    /** Makes a new tenant, and has it {@linkplain #host hosted}. */
    protected abstract void startTenant();

    @BeforeEach
    protected void open(@TempDir Path folder) {
        database = Database.inFolder(folder, 0);
        startHead();
    }

    @AfterEach
    protected void close() {
        writer.close();
        database.close();
    }

    protected void startHead() {
        deltas.clear();
        planner = new Planner(new Demands(supervisors.hosts()), Settings.DEFAULTS, clock);
        published = new PublishedMap();
        published.subscribe(deltas::add);
        writer = new MapWriter(new CheckpointSupervisor(new SqlStore(database), published));
        startTenant();
    }

    protected void host(Tenant tenant) {
        frameworks = new Frameworks(
                writer,
                new Frameworks.Parts(database, factory, supervisors.accounting(), supervisors.tenancies(), clock),
                List.of(tenant));
        writer.attach(frameworks);
    }

    public void restartHead() {
        writer.close();
        startHead();
    }

    public void startCold() {
        writer.close();
        new Starts(database, Settings.DEFAULTS, clock).cold();
        startHead();
    }

    protected Validator.Context contextOf(UserName user) {
        return new Validator.Context(
                new Account(user, 1000, 1000, "/home/" + user),
                published.policy().classes(),
                id -> new WorkId(Long.parseLong(id)));
    }

    /** Runs the planner until it has nothing to add. */
    public void plan() {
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

    public void change(Consumer<OrMap> change) {
        writer.run(change);
        plan();
    }
}
