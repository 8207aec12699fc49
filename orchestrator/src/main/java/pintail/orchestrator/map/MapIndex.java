package pintail.orchestrator.map;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.resourcemanager.Policy;
import pintail.resourcemanager.view.Machine;

/** Work, processes and nodes, indexed. One thread changes it, and any may read it. */
public sealed class MapIndex permits OrMap, PublishedMap {
    final ConcurrentNavigableMap<WorkId, Work> works = new ConcurrentSkipListMap<>();
    final ConcurrentNavigableMap<ShareId, WorkProcess> processes = new ConcurrentSkipListMap<>();
    final ConcurrentNavigableMap<NodeName, Machine> nodes = new ConcurrentSkipListMap<>();
    private final Map<NodeName, SortedMap<ShareId, WorkProcess>> liveByNode = new ConcurrentHashMap<>();

    volatile Policy policy = Policy.initial(Instant.EPOCH);

    public Policy policy() {
        return policy;
    }

    public Optional<Work> find(WorkId id) {
        return Optional.ofNullable(works.get(id));
    }

    public Optional<WorkProcess> find(ShareId id) {
        return Optional.ofNullable(processes.get(id));
    }

    public Optional<Machine> find(NodeName name) {
        return Optional.ofNullable(nodes.get(name));
    }

    public NavigableMap<WorkId, Work> works() {
        return Collections.unmodifiableNavigableMap(works);
    }

    public NavigableMap<NodeName, Machine> nodes() {
        return Collections.unmodifiableNavigableMap(nodes);
    }

    public List<WorkProcess> processesOf(WorkId work) {
        return List.copyOf(rangeOf(work).values());
    }

    public List<WorkProcess> liveOn(NodeName node) {
        return List.copyOf(
                liveByNode.getOrDefault(node, Collections.emptySortedMap()).values());
    }

    /** The live shares that raise its limits. */
    public List<WorkProcess> placeholdersOf(WorkProcess host) {
        return host.tenancy() == null
                ? List.of()
                : liveOn(host.node()).stream()
                        .filter(share -> share.host().equals(Optional.of(host.id())))
                        .toList();
    }

    /** Derived from the live shares, so that it is right even after a node changes size. */
    public Resources freeOn(Machine node) {
        return liveOn(node.name()).stream()
                .map(process -> process.placement().resources())
                .reduce(node.capacity(), Resources::minus);
    }

    final void index(WorkProcess process) {
        processes.put(process.id(), process);
        SortedMap<ShareId, WorkProcess> live =
                liveByNode.computeIfAbsent(process.node(), node -> new ConcurrentSkipListMap<>());
        if (process.live()) {
            live.put(process.id(), process);
        } else {
            live.remove(process.id());
        }
    }

    /** Work goes in last, so that whoever sees its new state sees the processes that explain it. */
    final void index(Delta delta) {
        policy = requireNonNullElse(delta.policy(), policy);
        delta.nodes().forEach(node -> nodes.put(node.name(), node));
        delta.processes().forEach(this::index);
        delta.works().forEach(work -> works.put(work.id(), work));
        delta.removed().works().forEach(this::drop);
        delta.removed().processes().forEach(this::drop);
        delta.removed().nodes().forEach(nodes::remove);
    }

    /** An offer ends and is forgotten in one change, so the published map last saw it live. */
    final void drop(ShareId id) {
        WorkProcess gone = processes.remove(id);
        if (gone != null) {
            requireNonNull(liveByNode.get(gone.node())).remove(id);
        }
    }

    final void drop(WorkId work) {
        works.remove(work);
        rangeOf(work).clear();
    }

    private SortedMap<ShareId, WorkProcess> rangeOf(WorkId work) {
        return processes.subMap(new ShareId(work, 0), new ShareId(work, Integer.MAX_VALUE));
    }
}
