package pintail.benchmarks;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.activemq.util.ByteSequence;
import org.jspecify.annotations.Nullable;
import pintail.agent.Reconciler;
import pintail.agent.share.ShareControl;
import pintail.protocol.BrokerAccess;
import pintail.protocol.HeartbeatIntervals;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.files.FileQuery;
import pintail.protocol.files.LogNotes;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.Launch;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.node.ToAgent;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Role;
import pintail.transport.QueueAddress;

/** An agent whose shares are only records. A reservation ends at once, and a job's shares run until they are stopped. */
final class SimulatedNode implements SimulatedConnection.Party, ShareControl {
    private static final ShareStatus.Usage USAGE =
            new ShareStatus.Usage(700 * Sizes.MIB, 900 * Sizes.MIB, 123_456, /* waitsForFiles= */ false);
    private static final ShareStatus.End EXITED = new ShareStatus.End(ShareStatus.Cause.EXITED, 0, "");
    private static final ShareStatus.End STOPPED = new ShareStatus.End(ShareStatus.Cause.STOPPED, 143, "");

    private final UUID session = UUID.randomUUID();
    private final Reconciler reconciler = new Reconciler(session, this);
    private final Map<ShareId, Held> shares = new HashMap<>();
    private final Set<ShareId> changed = new HashSet<>();
    private final EventLoop loop;
    private final NodeName name;
    private final Inventory inventory;
    private final BrokerAccess access;
    private final FleetCounts counts;
    private final SimulatedConnection connection;
    private HeartbeatIntervals intervals = HeartbeatIntervals.OF_AN_AGENT;
    private long lastCensus;
    private long version;
    private long freeMemory;

    private record Held(
            ShareStatus status, long memory, @Nullable SimulatedDriver driver) {}

    SimulatedNode(EventLoop loop, NodeName name, Resources capacity, BrokerAccess access, FleetCounts counts) {
        this.loop = loop;
        this.name = name;
        this.access = access;
        this.counts = counts;
        freeMemory = capacity.memory();
        inventory = new Inventory(
                capacity,
                List.of(),
                new TreeMap<>(Map.of("arch", "x86_64", "os", "linux")),
                Enforcement.CGROUP_V2,
                null,
                "",
                "");
        connection = new SimulatedConnection(loop, access, QueueAddress.agent(name), this);
    }

    void start() {
        connection.connect();
        beat();
    }

    private void beat() {
        report(System.nanoTime() - lastCensus >= intervals.census().toNanos());
        loop.after(intervals.beat(), this::beat);
    }

    @Override
    public void connected() {
        reconciler.loseStep();
        report(true);
    }

    @Override
    public void take(long epoch, ByteSequence json) {
        ToAgent message = SimulatedConnection.parse(json, ToAgent.class);
        if (message instanceof ToAgent.Orders orders) {
            intervals = requireNonNullElse(orders.rhythm(), intervals);
            boolean full = reconciler.apply(epoch, orders);
            if (orders.snapshot()) {
                counts.inStep(name, epoch);
            }
            if (full || !changed.isEmpty()) {
                report(full);
            }
        } else if (message instanceof ToAgent.Read read && read.query() instanceof FileQuery.Notes notes) {
            LogNotes.Written written = new LogNotes.Written(notes.batch().stream()
                    .map(each -> new LogNotes.Outcome(each.place().folder(), null, true))
                    .toList());
            connection.send(
                    QueueAddress.AGENT_REPLIES, new AgentReply(read.request(), Json.MAPPER.valueToTree(written), null));
        }
    }

    private void report(boolean full) {
        List<ShareStatus> statuses = (full ? shares.keySet() : changed)
                .stream()
                        .map(shares::get)
                        .filter(Objects::nonNull)
                        .map(Held::status)
                        .toList();
        changed.clear();
        lastCensus = full ? System.nanoTime() : lastCensus;
        connection.send(
                QueueAddress.NODE_REPORTS,
                new NodeReport(session, ++version, reconciler.synced(), inventory, statuses));
    }

    @Override
    public Set<ShareId> ids() {
        return shares.keySet();
    }

    @Override
    public void begin(ShareOrder order) {
        Launch launch = order.launch();
        freeMemory -= launch.limits().memoryBytes();
        counts.started(order.id(), freeMemory >= 0);
        SimulatedDriver driver = launch.payload() instanceof Launch.JobPart part && part.role() == Role.DRIVER
                ? SimulatedDriver.start(loop, order.id(), access.with(part.credential()))
                : null;
        ShareStatus status = new ShareStatus(
                order.id(), 4711L, launch.logParent() + "/" + order.id().work(), USAGE, null);
        shares.put(order.id(), new Held(status, launch.limits().memoryBytes(), driver));
        changed.add(order.id());
        if (order.stop() != null || launch.payload() instanceof Launch.UserProgram) {
            end(order.id(), order.stop() == null ? EXITED : STOPPED);
        }
    }

    private void end(ShareId id, ShareStatus.End end) {
        Held held = shares.get(id);
        if (held != null && held.status.end() == null) {
            shares.put(
                    id,
                    new Held(new ShareStatus(id, held.status.pid(), held.status.logDirectory(), USAGE, end), 0, null));
            changed.add(id);
            freeMemory += held.memory;
            counts.ended();
            Optional.ofNullable(held.driver).ifPresent(SimulatedDriver::stop);
        }
    }

    @Override
    public void stop(ShareId id, ShareOrder.Stop stop) {
        end(id, STOPPED);
    }

    @Override
    public void resize(ShareId id, Launch.Limits limits) {
        throw new IllegalStateException("no framework runs here, so " + id + " cannot be resized");
    }

    @Override
    public void forget(ShareId id) {
        end(id, STOPPED);
        shares.remove(id);
    }
}
