package pintail.orchestrator.writer;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.orchestrator.map.CommitParticipant;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.store.Store;
import pintail.protocol.NodeName;
import pintail.resourcemanager.view.SchedulerNode;

/** Restores the OR map from the store, and saves each significant change before it is published. */
public final class CheckpointSupervisor {
    private final Store store;
    private final PublishedMap published;
    private final long firstId;
    private final List<CommitParticipant> participants = new ArrayList<>();

    /** No new work gets an id below {@code firstId}. */
    public CheckpointSupervisor(Store store, PublishedMap published, long firstId) {
        this.firstId = firstId;
        this.store = store;
        this.published = published;
    }

    /**
     * At boot, nodes count as down until their agents report again, though they keep their shares. After a failed
     * commit they stay as published, and the snapshot holds all published work, since that commit may have ended some.
     */
    public OrMap restore() {
        Store.Loaded loaded = store.load(published.works().keySet());
        List<SchedulerNode> nodes = loaded.nodes().stream()
                .map(node ->
                        published.find(node.name()).filter(SchedulerNode::up).isPresent()
                                ? NodeLifecycle.reported(node, node.inventory())
                                : NodeLifecycle.lost(node))
                .toList();
        withdrawNodesOtherThan(nodes);
        Delta snapshot = new Delta(
                published.sequence() + 1,
                true,
                loaded.works(),
                loaded.processes(),
                nodes,
                loaded.policy(),
                Delta.Removed.NOTHING);
        published.publish(snapshot);
        OrMap map = new OrMap(snapshot, Math.max(loaded.lastWorkId(), firstId - 1));
        participants.forEach(participant -> participant.restore(map));
        return map;
    }

    /** For the writer's thread. */
    public void attach(CommitParticipant attached, OrMap map) {
        participants.add(attached);
        attached.restore(map);
    }

    private void withdrawNodesOtherThan(List<SchedulerNode> stored) {
        Set<NodeName> gone = new TreeSet<>(published.nodes().keySet());
        stored.forEach(node -> gone.remove(node.name()));
        if (!gone.isEmpty()) {
            Delta.Removed removed = new Delta.Removed(List.of(), List.of(), List.copyOf(gone));
            published.publish(
                    new Delta(published.sequence() + 1, false, List.of(), List.of(), List.of(), null, removed));
        }
    }

    /** Refuses while a checkpoint is sure to fail, so that the map need not be changed and then dropped. */
    public void requireWritable() {
        store.requireWritable();
    }

    /** If this throws, {@code map} is ahead of the store and must be dropped. */
    public void checkpoint(OrMap map) {
        List<Runnable> alongside = new ArrayList<>();
        for (long settled = -1; settled != map.puts(); ) {
            settled = map.puts();
            participants.forEach(participant -> participant.settle(map).ifPresent(alongside::add));
        }
        OrMap.Changes changes = map.takeChanges(published.sequence() + 1);
        if (!changes.toSave().isEmpty() || !alongside.isEmpty()) {
            store.save(changes.toSave(), changes.lastWorkId(), () -> alongside.forEach(Runnable::run));
        }
        if (!changes.toPublish().isEmpty()) {
            published.publish(changes.toPublish());
        }
        participants.forEach(CommitParticipant::publish);
    }
}
