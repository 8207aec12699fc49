package pintail.orchestrator.supervisor;

import java.util.List;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.store.Store;
import pintail.resourcemanager.view.Machine;

/** Restores the OR map from the store, and saves each significant change before it is published. */
public final class CheckpointSupervisor {
    private final Store store;
    private final PublishedMap published;

    public CheckpointSupervisor(Store store, PublishedMap published) {
        this.store = store;
        this.published = published;
    }

    /** Nodes count as down until their agents report again, though they keep their shares. */
    public OrMap restore() {
        Store.Loaded loaded = store.load();
        List<Machine> nodes =
                loaded.nodes().stream().map(node -> node.withUp(false)).toList();
        Delta snapshot = new Delta(
                published.sequence() + 1,
                true,
                loaded.works(),
                loaded.processes(),
                nodes,
                loaded.policy(),
                Delta.Removed.NOTHING);
        published.publish(snapshot);
        return new OrMap(snapshot, loaded.lastWorkId());
    }

    /** If this throws, {@code map} is ahead of the store and must be dropped. */
    public void checkpoint(OrMap map) {
        OrMap.Changes changes = map.takeChanges(published.sequence() + 1);
        if (!changes.toSave().isEmpty()) {
            store.save(changes.toSave(), changes.lastWorkId());
        }
        if (!changes.toPublish().isEmpty()) {
            published.publish(changes.toPublish());
        }
    }
}
