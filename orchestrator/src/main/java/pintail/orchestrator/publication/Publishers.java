package pintail.orchestrator.publication;

import java.time.InstantSource;
import java.util.concurrent.Executor;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.supervisor.Supervisors;
import pintail.protocol.NodeName;
import pintail.protocol.node.NodeReport;
import pintail.protocol.state.Settings;
import pintail.transport.Messenger;
import pintail.transport.TokenSigner;

/**
 * Tells agents and drivers of changes to the OR map. It runs {@link AgentPublisher} and {@link JobMembershipPublisher}
 * on the publisher's thread, so any thread may call it.
 */
public final class Publishers {
    private final Executor thread;
    private final HeartbeatPolicy heartbeatPolicy;
    private final AgentPublisher agents;
    private final JobMembershipPublisher memberships;
    private boolean flushing;

    /** How this head reaches the others. */
    public record Channel(Messenger messenger, TokenSigner signer, long epoch) {}

    /** {@code thread} must run its tasks one at a time, in order. */
    public Publishers(
            PublishedMap published,
            Supervisors supervisors,
            Executor thread,
            Channel channel,
            Settings settings,
            InstantSource clock) {
        this.thread = thread;
        heartbeatPolicy = new HeartbeatPolicy(published, settings);
        Launches launches = new Launches(supervisors.cgroups(), supervisors.graces(), channel.signer());
        agents = new AgentPublisher(published, launches, channel.messenger(), channel.epoch(), heartbeatPolicy, clock);
        memberships = new JobMembershipPublisher(published, channel.messenger(), heartbeatPolicy, clock);
    }

    public HeartbeatPolicy heartbeatPolicy() {
        return heartbeatPolicy;
    }

    public void onDelta(Delta delta) {
        thread.execute(() -> {
            agents.onDelta(delta);
            memberships.onDelta(delta);
            if (!flushing) {
                flush();
            }
        });
    }

    /** Answers a heartbeat with the orders that its agent has missed. */
    public void onReport(NodeName node, NodeReport report) {
        thread.execute(() -> agents.onReport(node, report));
    }

    /** Sends the memberships that were held back. */
    public void catchUp() {
        thread.execute(memberships::catchUp);
    }

    private void flush() {
        flushing = false;
        if (agents.flush()) {
            flushing = true;
            thread.execute(this::flush);
        }
    }
}
