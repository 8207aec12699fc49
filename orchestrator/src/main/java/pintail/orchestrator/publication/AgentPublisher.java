package pintail.orchestrator.publication;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.node.Launch;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ToAgent;
import pintail.transport.Address;
import pintail.transport.Messenger;

/**
 * Tells each agent which shares its node should have, as numbered deltas, with a snapshot whenever the agent has lost
 * track. It is for one thread, and always reads the newest published map, so that no order goes back in time.
 */
public final class AgentPublisher {
    /** An agent that stays behind for this long has lost a message, and is not merely slow. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Map<NodeName, Session> sessions = new HashMap<>();
    private final PublishedMap map;
    private final Launches launches;
    private final Messenger messenger;
    private final long epoch;
    private final InstantSource clock;

    /** The parts of an order that can change. */
    private record Wish(@Nullable Deallocation deallocation, Launch.Limits limits) {}

    private static final class Session {
        final UUID id;
        /** What the agent was last told of each share. */
        final Map<ShareId, Wish> told = new HashMap<>();

        long sequence;
        Instant behindSince = Instant.MAX;
        long awaited;

        Session(UUID id) {
            this.id = id;
        }
    }

    public AgentPublisher(PublishedMap map, Launches launches, Messenger messenger, long epoch, InstantSource clock) {
        this.map = map;
        this.launches = launches;
        this.messenger = messenger;
        this.epoch = epoch;
        this.clock = clock;
    }

    public void take(Delta delta) {
        delta.removed().nodes().forEach(sessions::remove);
        Map<NodeName, List<ShareId>> changed = new TreeMap<>();
        delta.processes()
                .forEach(process -> changed.computeIfAbsent(process.node(), node -> new ArrayList<>())
                        .add(process.host().orElse(process.id())));
        changed.forEach((node, shares) -> {
            Session session = sessions.get(node);
            if (session != null) {
                send(node, session, shares, false);
            }
        });
    }

    public void take(NodeName node, NodeReport report) {
        Session session = sessions.get(node);
        if (session == null || !session.id.equals(report.session())) {
            long sent = session == null ? 0 : session.sequence;
            session = new Session(report.session());
            // An agent that met this head before must see numbers higher than any that it has had.
            session.sequence = Math.max(
                    sent,
                    report.synced() != null && report.synced().epoch() == epoch
                            ? report.synced().sequence()
                            : 0);
            sessions.put(node, session);
        } else if (isInStep(session, report.synced())) {
            return;
        }
        session.told.clear();
        session.behindSince = Instant.MAX;
        send(node, session, map.liveOn(node).stream().map(WorkProcess::id).toList(), true);
    }

    private boolean isInStep(Session session, NodeReport.@Nullable Synced synced) {
        if (synced == null || synced.epoch() != epoch) {
            return false;
        }
        Instant now = clock.instant();
        if (synced.sequence() >= session.awaited || session.behindSince.equals(Instant.MAX)) {
            session.awaited = session.sequence;
            session.behindSince = now;
        }
        return Duration.between(session.behindSince, now).compareTo(PATIENCE) < 0;
    }

    private void send(NodeName node, Session session, List<ShareId> shares, boolean snapshot) {
        List<ShareOrder> orders = new ArrayList<>();
        List<ShareId> removed = new ArrayList<>();
        for (ShareId id : shares) {
            WorkProcess process = map.find(id).filter(WorkProcess::live).orElse(null);
            Work work = map.find(id.work()).orElse(null);
            if (process == null || work == null || !work.managed() || process.vacant()) {
                if (session.told.remove(id) != null) {
                    removed.add(id);
                }
                continue;
            }
            Wish wish = new Wish(process.deallocation(), launches.limitsOf(map, work, process));
            if (!wish.equals(session.told.put(id, wish))) {
                orders.add(launches.orderFor(map, work, process));
            }
        }
        if (snapshot || !orders.isEmpty() || !removed.isEmpty()) {
            messenger.send(
                    Address.agent(node), new ToAgent.Orders(session.id, ++session.sequence, snapshot, orders, removed));
        }
    }
}
