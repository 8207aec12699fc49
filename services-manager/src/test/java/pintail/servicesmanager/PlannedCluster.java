package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pintail.orchestrator.admission.WorkFactory;
import pintail.orchestrator.backup.ColdStart;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.ProposedPlan;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.scheduling.Planner;
import pintail.orchestrator.store.SqlStore;
import pintail.orchestrator.supervisor.Demands;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.orchestrator.validation.Validator;
import pintail.orchestrator.writer.CheckpointSupervisor;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.state.Settings;
import pintail.transport.local.UnixAccount;
import tools.jackson.databind.JsonNode;

/** The real writer, store and planner around what a test attaches to the writer, on a clock that it moves. */
public abstract class PlannedCluster {
    private static ReusedStore store;

    public volatile Instant now = Instant.parse("2027-01-05T10:00:00Z");
    public final InstantSource clock = () -> now;
    public final Supervisors supervisors = Supervisors.create(Settings.DEFAULTS, clock);
    protected final WorkFactory factory = new WorkFactory(clock, UUID::randomUUID, supervisors.accounting());
    protected final Validator validator = new Validator(Settings.DEFAULTS);
    private final Queue<Delta> deltas = new ConcurrentLinkedQueue<>();
    private boolean onReleased;
    protected Database database;
    protected Planner planner;
    public PublishedMap published;
    public MapWriter writer;

    /** At each start of the head, makes what is under test and attaches it to the writer. */
    protected abstract void attach();

    @BeforeAll
    protected static void openStore(@TempDir(factory = ReusedStore.Folder.class) Path folder) {
        store = new ReusedStore(folder);
    }

    @AfterAll
    protected static void closeStore() {
        store.close();
    }

    @BeforeEach
    protected void open() {
        database = store.asNew();
        startHead();
    }

    @AfterEach
    protected void close() {
        writer.close();
        if (onReleased) {
            database.close();
        }
    }

    protected void startHead() {
        deltas.clear();
        planner = new Planner(new Demands(supervisors.hosts()), Settings.DEFAULTS, clock);
        published = new PublishedMap();
        published.subscribe(deltas::add);
        writer = new MapWriter(new CheckpointSupervisor(new SqlStore(database), published, 1));
        attach();
    }

    public void restartHead() {
        restartHead(stopped -> {});
    }

    public void restartHead(Consumer<Database> meanwhile) {
        writer.close();
        meanwhile.accept(database);
        startHead();
    }

    /** Stops the head, and gives it a store that 0.1.0 wrote. Returns what 0.1.0 showed once it had restarted on that. */
    protected JsonNode switchToReleased(String name, Path folder) throws IOException {
        writer.close();
        try (InputStream file = getClass().getResourceAsStream("/released/0.1.0/" + name + ".mv.db");
                InputStream shown = getClass().getResourceAsStream("/released/0.1.0/" + name + ".json")) {
            Files.copy(file, folder.resolve("pintail.mv.db"));
            database = Database.inFolder(folder, 0);
            onReleased = true;
            return Json.MAPPER.readTree(shown);
        }
    }

    /** The records in {@code rows}, a table with its condition. All that they stored must be written again, but for the keys that have been {@code dropped}. */
    protected <T> List<T> stored(String rows, Class<T> type, String... dropped) {
        List<T> records = database.bodiesIn(rows, type);
        assertThat(records).isNotEmpty();
        assertThat(lost(asJson(database.bodiesIn(rows, JsonNode.class)), asJson(records), ""))
                .containsOnly(dropped);
        return records;
    }

    /** The keys of the values in {@code before} that {@code after} lacks, or has otherwise. */
    protected static List<String> lost(JsonNode before, JsonNode after, String key) {
        List<String> keys = new ArrayList<>();
        if (before.isObject() && after.isObject()) {
            before.properties()
                    .forEach(member ->
                            keys.addAll(lost(member.getValue(), after.path(member.getKey()), member.getKey())));
        } else if (before.isArray() && before.size() == after.size()) {
            for (int index = 0; index < before.size(); index++) {
                keys.addAll(lost(before.get(index), after.path(index), key));
            }
        } else if (!before.equals(after) && !(before.isNull() && after.isMissingNode())) {
            keys.add(key);
        }
        return keys;
    }

    protected static JsonNode asJson(Object value) {
        return Json.MAPPER.readTree(Json.write(value));
    }

    public void startCold() {
        restartHead(stopped -> new ColdStart(stopped, Settings.DEFAULTS, clock).cold());
    }

    protected Validator.Context contextOf(UserName user) {
        return new Validator.Context(
                new UnixAccount(user, 1000, 1000, "/home/" + user),
                published.policy().classes(),
                id -> new WorkId(Long.parseLong(id)));
    }

    public List<WorkProcess> liveShares() {
        return published.nodes().keySet().stream()
                .flatMap(node -> published.liveOn(node).stream())
                .toList();
    }

    /** Runs the planner until it has nothing to add. */
    public void plan() {
        while (true) {
            for (Delta delta = deltas.poll(); delta != null; delta = deltas.poll()) {
                planner.onDelta(delta);
            }
            Optional<ProposedPlan> proposedPlan = planner.propose();
            if (proposedPlan.isEmpty()) {
                return;
            }
            writer.run(map -> supervisors.plans().apply(map, proposedPlan.get()));
        }
    }

    public void change(Consumer<OrMap> change) {
        writer.run(change);
        plan();
    }
}
