package pintail.system.simulation;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import pintail.agent.Reconciler;
import pintail.agent.share.ShareControl;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.node.Inventory;
import pintail.protocol.node.Launch;
import pintail.protocol.node.NodeReport;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.node.ToAgent;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Role;
import pintail.transport.Identity;
import pintail.transport.Messenger;
import pintail.transport.QueueAddress;

/** A machine whose shares outlive its agent. The agent's side of the conversation is the real {@link Reconciler}. */
final class SimulatedNode implements ShareControl {
    final NodeName name;
    final SortedMap<ShareId, Occupant> shares = new TreeMap<>();
    boolean cutOff;
    boolean broken;
    World.Life agent;

    private final Cluster cluster;
    private final World world;
    private final Inventory inventory;
    private Reconciler reconciler;
    private Messenger link;
    private UUID session;
    private long version;

    /** A share and the agent's record of it. */
    final class Occupant {
        final ShareId id;
        final World.Life life = world.newLife();
        Runnable onTerminate = () -> exit(143);

        private Long pid;
        private ShareStatus.End end;
        private boolean stopOrdered;

        Occupant(ShareId id) {
            this.id = id;
        }

        Messenger connect(Role role) {
            return cluster.network.link(Identity.of(id, role), 0, life, () -> !cutOff);
        }

        void exit(int code) {
            end(stopOrdered ? ShareStatus.Cause.STOPPED : ShareStatus.Cause.EXITED, code, "");
        }

        private void end(ShareStatus.Cause cause, Integer code, String detail) {
            if (life.alive()) {
                life.end();
                end = new ShareStatus.End(cause, code, detail);
                changed();
            }
        }

        private void changed() {
            agent.after(world.upTo(30), () -> report(List.of(this), false));
        }

        private ShareStatus status() {
            return new ShareStatus(id, pid, pid == null ? null : "/logs/" + id.work(), ShareStatus.Usage.NONE, end);
        }
    }

    SimulatedNode(Cluster cluster, NodeName name, int cpus) {
        this.cluster = cluster;
        this.name = name;
        world = cluster.world;
        // So little memory that a driver must sometimes take the place of a job process.
        inventory = new Inventory(
                Resources.of((640L * cpus + 256) * Sizes.MIB, cpus * 1000L),
                List.of(),
                new TreeMap<>(),
                Enforcement.POLLING,
                null,
                "",
                "");
        startAgent();
    }

    void startAgent() {
        agent = world.newLife();
        session = world.uuid();
        reconciler = new Reconciler(session, this);
        link = cluster.network.link(Identity.of(name), 0, agent, () -> !cutOff);
        link.listen(QueueAddress.agent(name), ToAgent.Orders.class, orders -> {
            if (reconciler.apply(orders.epoch(), orders.message())) {
                report(List.of(), true);
            }
        });
        agent.every(2000, () -> report(List.of(), true));
        report(List.of(), true);
    }

    private void report(List<Occupant> changed, boolean full) {
        NodeReport.Synced synced = reconciler.synced();
        List<ShareStatus> statuses = shares.values().stream()
                .filter(share -> full || synced == null || changed.contains(share))
                .map(Occupant::status)
                .toList();
        link.send(QueueAddress.NODE_REPORTS, new NodeReport(session, ++version, synced, inventory, statuses));
    }

    void losePower() {
        agent.end();
        shares.values().forEach(share -> share.end(ShareStatus.Cause.LOST, null, "rebooted"));
    }

    @Override
    public Set<ShareId> ids() {
        return shares.keySet();
    }

    @Override
    public void begin(ShareOrder order) {
        Occupant share = new Occupant(order.id());
        shares.put(share.id, share);
        if (order.started()) {
            share.end(ShareStatus.Cause.LOST, null, "no record");
        } else if (order.stop() != null) {
            share.end(ShareStatus.Cause.STOPPED, null, "");
        } else if (broken) {
            share.end(ShareStatus.Cause.LAUNCH_FAILED, null, "no such folder on node " + name);
        } else {
            share.pid = 1L;
            share.changed();
            cluster.launch(share, order.launch());
        }
    }

    @Override
    public void stop(ShareId id, ShareOrder.Stop stop) {
        Occupant share = shares.get(id);
        if (!share.stopOrdered) {
            share.stopOrdered = true;
            share.life.after(0, () -> share.onTerminate.run());
        }
        agent.after(stop.grace().toMillis(), () -> share.exit(137));
    }

    @Override
    public void resize(ShareId id, Launch.Limits limits) {
        throw new AssertionError("only a framework's share is resized, and " + id + " is none");
    }

    @Override
    public void forget(ShareId id) {
        Occupant share = shares.get(id);
        if (share != null) {
            share.stopOrdered = true;
            share.exit(137);
            agent.after(world.upTo(30), () -> shares.remove(id, share));
        }
    }
}
